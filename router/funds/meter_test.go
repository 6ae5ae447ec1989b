package funds

import (
	"testing"
	"time"

	"pi-auto/internal/testkit"
)

func TestAWindowOpensWithTheFirstRequestAfterAReset(t *testing.T) {
	const length = 5 * time.Hour
	var m Meter
	after := func(hours time.Duration) time.Time { return noon.Add(hours * time.Hour) }
	stands := func(now, resets time.Duration, used float64) {
		t.Helper()
		testkit.Equal(t, Window{Length: length, Used: used, ResetsAt: after(resets)}, m.Window(after(now), length, 10))
	}
	stands(0, 5, 0)
	m.Add(after(1), length, 2)
	m.Add(after(4), length, 3)
	stands(5, 6, 0.5)
	stands(6, 11, 0)
	m.Add(after(8), length, 10)
	stands(9, 13, 1)
	// The clock jumps back a day: nothing is forgiven, and the wait is no longer than a window.
	stands(-15, -10, 1)
}
