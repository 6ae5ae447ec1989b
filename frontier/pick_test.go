package frontier

import (
	"testing"

	"pi-auto/internal/testkit"
)

func TestPick(t *testing.T) {
	front := []Point{{50, 0.1, 0, Low}, {60, 0.2, 1, Low}, {70, 0.9, 2, Low}, {81, 1, 3, High}, {83, 2, 4, High}}
	for _, test := range []struct {
		aim   Aim
		index int32
		rule  Rule
	}{
		{Aim{Low, 55, 0}, 1, ReachesFloor},
		{Aim{Low, 74, 0}, 2, BestOfMode},
		{Aim{Low, 0, 0.039}, 1, WorthUpgrade},
		{Aim{Low, 0, 0.04}, 2, WorthUpgrade},
		{Aim{Low, 0, 99}, 2, WorthUpgrade},
		{Aim{Medium, 79, 99}, 3, BorrowedStronger},
		{Aim{Ultra, 85, 0}, 4, BestThereIs},
	} {
		point, rule := Pick(front, test.aim)
		testkit.Equal(t, []any{test.index, test.rule}, []any{point.Index, rule})
	}
}
