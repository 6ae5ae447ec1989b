package eval

import (
	"fmt"
	"testing"

	"pi-auto/costs"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func TestAPlanTellsAnyNumberOfRoutesApart(t *testing.T) {
	const count = 1<<16 + 1
	n := (&Replay{steps: make([]step, count)}).newPicks()
	for i := range count {
		endpoint := &router.Endpoint{Key: fmt.Sprint(i), Model: &model.Model{}}
		n.set(i, router.Route{Point: &router.Point{Endpoint: endpoint}})
	}
	testkit.Equal(t, []any{"65536", count - 1}, []any{n.at(count - 1).Key, n.at(count - 1).cache})
}

func TestAWarningNamesOnlyAFewModels(t *testing.T) {
	s := newSession("s").Say("user", "go")
	for i := range 25 {
		s.Model = madeup.Model("p", fmt.Sprintf("m%02d", i), 0, 0, 0)
		s.Reply(costs.Usage{Input: 1})
	}
	testkit.Mentions(t, fmt.Sprint(reportOn(t, routertest.MadeUp(t), utc, s).Warnings), "p/m09 and 15 more")
}
