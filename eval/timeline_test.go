package eval

import (
	"testing"
	"time"

	"pi-auto/costs"
	"pi-auto/eval/stats"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

const onlyBig = `{"modelFilter": {"include": ["big"]}}`

// dollarsAt makes a session with one request on orbit/big, costing $0.75, at each of some hours after the morning.
func dollarsAt(name string, hours ...time.Duration) *madeup.Session {
	s := newSession(name)
	for _, hour := range hours {
		s.At(hour*time.Hour).Say("user", "go").Reply(costs.Cached(100_000, 0, 25_000))
	}
	return s
}

func TestSessionsDrawOnOnePlanAndOneBudget(t *testing.T) {
	for config, want := range map[string]stats.Payment{
		`{}`:                         {Cash: 4.5},
		`{"plans": {"orbit": true}}`: {},
		// The third and fourth requests find the window spent, whichever session they are in.
		`{"plans": {"orbit": {"allowance": {"5h": 1.5}}}}`:   {Refused: 2},
		`{"budget": {"day": 1.5}}`:                           {Cash: 2.25, Refused: 3},
		`{"budget": {"week": 1.5}}`:                          {Cash: 1.5, Refused: 4},
		`{"budget": {"session": 1.5}}`:                       {Cash: 3, Refused: 2},
		`{"budget": {"month": 0}}`:                           {Refused: 6},
		`{"budget": {"month": 0}, "plans": {"orbit": true}}`: {},
	} {
		report := reportOn(t, routertest.MadeUp(t, onlyBig, config), utc, dollarsAt("a", 0, 2, 6), dollarsAt("b", 1, 3, 24))
		for _, got := range report.Policies {
			if got.Refused != want.Refused || got.Cash != want.Cash || got.Cost != 4.5 {
				t.Errorf("under %s, %s costs %v with %+v, want %+v", config, got.Name, got.Cost, *got.Payment, want)
			}
		}
	}
}

func TestOnlyTheRouterLeavesASpentPlanForCash(t *testing.T) {
	const config = `{"modelFilter": {"include": ["big", "mid"]}, "plans": {"orbit": {"allowance": {"5h": 1.5}}},
		"modeModels": {"low": "orbit/big", "medium": "orbit/big"}}`
	report := reportOn(t, routertest.MadeUp(t, config), utc, dollarsAt("a", 0, 1, 2, 6))
	testkit.Equal(t, stats.Payment{Refused: 1}, *policy(t, report.Policies, "fixed:orbit/big:medium").Payment)
	routed := policy(t, report.Policies, "router")
	testkit.Equal(t, 0, routed.Refused)
	testkit.Near(t, 0.125+0.1, routed.Cash)
}
