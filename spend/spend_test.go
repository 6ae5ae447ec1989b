package spend

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"pi-auto/costs"
	"pi-auto/hosts/pi/session"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

// A million tokens of input cost $1 on acme/mid and $3 on orbit/big.
var (
	mid, big = madeup.Pool()[1], madeup.Pool()[2]
	million  = costs.Usage{Input: 1_000_000}
)

type logs = map[string]*madeup.Session

func orbitIsAPlan(provider string) (isPlan, known bool) { return provider == "orbit", true }

// rowsOf returns "key requests cash plan" for each row.
func rowsOf(t *testing.T, files logs, options Options, config ...string) (rows []string) {
	t.Helper()
	dir := t.TempDir()
	for name, s := range files {
		testkit.Write(t, filepath.Join(dir, name+".jsonl"), s.String())
	}
	corpus, err := session.ReadAll([]string{dir})
	testkit.Check(t, err)
	if options.IsPlan = orbitIsAPlan; options.Zone == nil {
		options.Zone = time.UTC
	}
	report, cost := AddUp(corpus.Sessions, routertest.New(t, nil, config...), options), 0.0
	for _, row := range report.Rows {
		rows = append(rows, fmt.Sprintf("%s %d %.2f %.2f", row.Key, row.Requests, row.Cash, row.Plan))
		cost += row.Cash + row.Plan
	}
	testkit.Near(t, cost, report.Totals.Cost)
	return rows
}

func billed(dollars float64) madeup.Object {
	return madeup.Object{"cost": madeup.Object{"total": dollars}}
}

// family is a turn on the plan ($3), a refresh ($0.30), a classifier call ($0.05), and two subagents that are
// reported at $1.50. Only one of them, at $1, still has its log. A fork copies all that, and adds a turn ($3).
func family() logs {
	parent := madeup.NewSession("p", madeup.Morning, big).Say("user", "go").Reply(million)
	parent.Model.Cost.Output = 0
	parent.Refresh(1_000_000).Model = big
	parent.Entry("usage", madeup.Object{"kind": "classifier", "provider": "acme", "model": "small", "usage": billed(0.05)})
	result := madeup.Object{"role": "toolResult", "toolName": "subagent", "usage": billed(1.5)}
	parent.Entry("message", madeup.Object{"message": result})
	fork := madeup.NewSession("f", madeup.Morning.AddDate(0, 0, 6), big)
	_, _ = fork.Write(parent.Bytes()[len(madeup.NewSession("p", madeup.Morning, big).Bytes()):])
	run := madeup.NewSession("r", madeup.Morning, mid).Say("user", "look").Reply(million)
	return logs{"p": parent, "p/id/run-0/session": run, "fork": fork.Say("user", "again").Reply(million)}
}

func TestEveryGroupingCountsEachRequestOnce(t *testing.T) {
	for by, want := range map[By][]string{
		Day:      {"2026-12-01 4 1.55 3.30", "2026-12-07 1 0.00 3.00"},
		Week:     {"2026-11-30 4 1.55 3.30", "2026-12-07 1 0.00 3.00"},
		Month:    {"2026-12 5 1.55 6.30"},
		Model:    {"orbit/big 3 0.00 6.30", "acme/mid 1 1.00 0.00", "unknown 0 0.50 0.00", "acme/small 1 0.05 0.00"},
		Provider: {"orbit 3 0.00 6.30", "acme 2 1.05 0.00", "unknown 0 0.50 0.00"},
		Project:  {"/made/up 5 1.55 6.30"},
		Agent:    {"pi 5 1.55 6.30"},
		Kind:     {"turn 2 0.00 6.00", "subagent 1 1.50 0.00", "side call 2 0.05 0.30"},
	} {
		testkit.Equal(t, want, rowsOf(t, family(), Options{By: by}))
	}
}

func TestAForksCopiesStayOnTheirOwnDay(t *testing.T) {
	options := Options{Since: madeup.Morning.AddDate(0, 0, 1)}
	testkit.Equal(t, []string{"2026-12-07 1 0.00 3.00"}, rowsOf(t, family(), options))
}

func TestDaysAndWeeksAreLocal(t *testing.T) {
	// 09:00 UTC on Monday the 7th is still Sunday in Hawaii.
	options := Options{By: Week, Zone: time.FixedZone("HST", -10*60*60)}
	testkit.Equal(t, []string{"2026-11-30 5 1.55 6.30"}, rowsOf(t, family(), options))
}

func TestTheUsersOwnPricesApplyToTurnsAndSideCalls(t *testing.T) {
	const config = `{"modelOverrides": {
		"acme/small": {"costCoef": 2}, "acme/mid": {"priceBlended": 7},
		"orbit/big": {"costCoefHours": [{"hours": [9, 10], "factor": 0.5}]}}}`
	want := []string{"acme/mid 1 7.00 0.00", "orbit/big 3 0.00 3.15", "unknown 0 0.50 0.00", "acme/small 1 0.10 0.00"}
	testkit.Equal(t, want, rowsOf(t, family(), Options{By: Model}, config))
}

func TestARequestWithNoBillStillCountsAndTakesAPriceOfTheUsers(t *testing.T) {
	s := madeup.NewSession("s", madeup.Morning, madeup.Model("home", "lab", 0, 0, 0)).Say("user", "go").Reply(million)
	s.Entry("compaction", madeup.Object{"summary": "Made up.", "usage": madeup.Object{"input": 500_000}})
	testkit.Equal(t, []string{"home/lab 2 0.00 0.00"}, rowsOf(t, logs{"s": s}, Options{By: Model}))
	const config = `{"modelOverrides": {"home/lab": {"priceBlended": 2}}}`
	testkit.Equal(t, []string{"home/lab 2 3.00 0.00"}, rowsOf(t, logs{"s": s}, Options{By: Model}, config))
}
