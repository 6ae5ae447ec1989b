package main

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pi-auto/internal/testkit"
)

// reportWindow reports a window of orbit's in Codex's headers, which resets after that many minutes.
func (s *sandbox) reportWindow(slot string, percent, length, left int) {
	header := func(name string, value int) string {
		return fmt.Sprintf("--header=x-codex-%s-%s:%d", slot, name, value)
	}
	s.succeed("cooldowns", "report", "orbit/big", "--status=200",
		header("used-percent", percent), header("window-minutes", length), header("reset-after-seconds", 60*left))
}

const minutesInADay = 24 * 60

func TestGoldenPlans(t *testing.T) {
	s := newSandbox(t, "plans.json")
	s.write(s.config, `{"capabilitySource": "made-up", "plans": {"zai": true}}`)
	s.reportWindow("primary", 20, 300, 120)
	s.reportWindow("secondary", 60, 7*minutesInADay, 4*minutesInADay)
	s.shows("plans-report.txt", "cooldowns", "report", "anthropic/claude-sonnet-5",
		"--header=anthropic-ratelimit-unified-7d_sonnet-utilization:1.02",
		"--header=anthropic-ratelimit-unified-7d_sonnet-reset:2026-12-03T14:00:00Z",
		"--header=anthropic-ratelimit-unified-5h-utilization:0.96",
		"--header=anthropic-ratelimit-unified-5h-reset:2026-12-01T10:30:00Z")
	s.showsBoth("status-plans", "status")
	s.showsBoth("status-plans-reset", "status", "--at=2026-12-03T15:00:00Z")
	s.shows("route-paced.txt", "route", "@ultra find the race", "--explain")
	s.shows("route-paced-by-value.txt", "route", "hi", "--explain")

	for line := range strings.Lines(s.succeed("status")) {
		if strings.HasPrefix(line, "  ") && utf8.RuneCountInString(line) > 79 {
			t.Errorf("too wide for Pi at 80 columns: %s", line)
		}
	}
}

func TestGoldenBudgets(t *testing.T) {
	s := newSandbox(t, "budgets.json")
	s.write(s.config, `{"capabilitySource": "made-up", "budget": {"session": 5, "day": 20, "week": 400},
		"plans": {"orbit": {"allowance": {"5h": 12}}}}`)
	// The count takes over from a reading whose window has reset.
	s.reportWindow("primary", 50, 300, 0)
	s.write("agent/pi-auto/ledger.jsonl", `{"version":1,"days":[],"sessions":[],"meters":{},"warnings":{}}
{"id":"a","at":"2026-12-01T08:00:00Z","cash":17.1}
{"id":"b","at":"2026-12-01T08:00:00Z","plan":"orbit","windows":["5h"],"listed":9}
`)
	s.showsBoth("status-budgets", "status")
	testkit.Mentions(t, s.succeed("status"), "$17.10 of $20.00")
	s.shows("route-budget.txt", "route", "hi", "--explain")
	s.write(s.config, `{"capabilitySource": "made-up", "budget": {"day": 17, "month": 0}}`)
	s.shows("status-budget-spent.txt", "status")
	s.write("agent/pi-auto/ledger.jsonl", "damaged\n")
	s.showsBoth("status-ledger-damaged", "status")
}

func TestAReportedPlanGoesFirstUntilItIsSpent(t *testing.T) {
	s := newSandbox(t, "plans.json")
	s.write(s.config, `{"capabilitySource": "made-up"}`)
	goesTo := func(provider string, flags ...string) {
		t.Helper()
		got, _, _ := strings.Cut(s.succeed(append([]string{"route", "hi"}, flags...)...), "/")
		testkit.Equal(t, provider, got)
	}
	goesTo("acme")
	s.reportWindow("primary", 10, 300, 120)
	goesTo("orbit")
	// Close to the reset, the reserve is free to use.
	s.reportWindow("primary", 97, 300, 120)
	goesTo("acme")
	goesTo("orbit", "--at=2026-12-01T11:22:00Z")
	s.reportWindow("primary", 100, 300, 120)
	goesTo("acme", "--at=2026-12-01T11:29:00Z")
	goesTo("orbit", "--at=2026-12-01T11:30:00Z")
	s.succeed("cooldowns", "clear", "orbit")
	goesTo("orbit")

	s.write(s.config, `{"capabilitySource": "made-up", "plans": {"orbit": false}}`)
	goesTo("acme")
}

func TestDamagedReadingsStopNothingAndStatusSaysSo(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.write("agent/pi-auto/readings.json", "{")
	s.succeed("route", "hi")
	testkit.Mentions(t, s.succeed("status"), "ignoring stored plan readings")
}
