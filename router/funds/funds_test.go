package funds

import (
	"math"
	"testing"
	"time"
	_ "time/tzdata"

	"pi-auto/internal/testkit"
)

var noon = time.Date(2027, 1, 6, 12, 0, 0, 0, time.UTC)

func TestPaceIsTheTimeLeftOverTheRoomLeft(t *testing.T) {
	week := Window{Length: 7 * day, Used: 0.9, ResetsAt: noon.Add(6 * day)}
	testkit.Near(t, 60.0/7, week.Pace(noon))
	testkit.Near(t, 10.0/168, week.Pace(week.ResetsAt.Add(-time.Hour)))
	testkit.Equal(t, 0.0, week.Pace(week.ResetsAt))
	week.Used = 1
	testkit.Equal(t, math.Inf(1), week.Pace(noon))
}

func TestAWindowOfOneFamilyLeavesTheOthersOnThePlan(t *testing.T) {
	spent := Window{Family: "sonnet", Length: 7 * day, Used: 1, ResetsAt: noon.Add(day)}
	f := Funds{Plans: []Plan{{"anthropic", []Window{spent}}}}
	testkit.Equal(t, false, f.OnPlan("anthropic", "claude-sonnet-5", noon))
	testkit.Equal(t, true, f.OnPlan("anthropic", "claude-sonnet-5", noon.Add(day)))
	testkit.Equal(t, true, f.OnPlan("anthropic", "claude-opus-5", noon))
	testkit.Equal(t, false, f.OnPlan("openai", "gpt-6", noon))
}

func TestPeriodsFollowTheLocalCalendar(t *testing.T) {
	for _, test := range []struct {
		zone, now  string
		period     Period
		start, end string
	}{
		{"Europe/Berlin", "2027-01-06T23:30:00Z", Day, "2027-01-07T00:00:00+01:00", "2027-01-08T00:00:00+01:00"},
		{"Europe/Berlin", "2027-03-28T12:00:00Z", Day, "2027-03-28T00:00:00+01:00", "2027-03-29T00:00:00+02:00"},
		{"Europe/Berlin", "2027-01-03T12:00:00Z", Week, "2026-12-28T00:00:00+01:00", "2027-01-04T00:00:00+01:00"},
		{"Europe/Berlin", "2026-12-31T12:00:00Z", Month, "2026-12-01T00:00:00+01:00", "2027-01-01T00:00:00+01:00"},
		{"America/Santiago", "2026-09-06T15:00:00Z", Day, "2026-09-06T01:00:00-03:00", "2026-09-07T00:00:00-03:00"},
	} {
		zone, err := time.LoadLocation(test.zone)
		testkit.Check(t, err)
		now, err := time.Parse(time.RFC3339, test.now)
		testkit.Check(t, err)
		start, end := test.period.Bounds(now.In(zone))
		testkit.Equal(t, []string{test.start, test.end}, []string{start.Format(time.RFC3339), end.Format(time.RFC3339)})
	}
}

func TestCashGrowsDearerAndThenStops(t *testing.T) {
	at := func(spent float64) *Funds { return &Funds{Budgets: []Budget{{Session, 100, 1}, {Day, 20, spent}}} }
	testkit.Equal(t, 1.0, at(16).CashFactor())
	testkit.Near(t, 2, at(18).CashFactor())
	testkit.Check(t, at(19.99).Stop(noon))
	const stopped = "the day's budget is spent: $20.50 of $20.00. Run /auto allow USD to add to it for this " +
		"session, or raise budget.day. It starts afresh on Thursday 7 January"
	testkit.Equal(t, stopped, at(20.5).Stop(noon).Error())
	testkit.Equal(t, true, (&Funds{Budgets: []Budget{{Month, 0, 0}}}).CashStopped())
}

func TestEqualSpansHaveOneName(t *testing.T) {
	for text, want := range map[string]Span{"5h": "5h", "1w": "7d", "168H": "7d", "90m": "90m", "weekly": "", "0h": ""} {
		var span Span
		err := span.UnmarshalText([]byte(text))
		testkit.Equal(t, want, span)
		testkit.Equal(t, want == "", err != nil)
	}
}
