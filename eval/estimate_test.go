package eval

import (
	"testing"

	"pi-auto/costs"
	"pi-auto/eval/stats"
	"pi-auto/frontier"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

// turnOf returns a session of one turn of 35 requests, so that an estimate is the benchmark's score.
func turnOf(editAfter int) *madeup.Session {
	s := newSession("s").Say("user", "go")
	for i := 1; i <= frontier.TaskRequests; i++ {
		s.Reply(costs.Cached(1_000*i, 1_000*(i-1), 100))
		if i == editAfter {
			s.Entry("message", madeup.Object{"message": madeup.Object{"role": "toolResult", "toolName": "edit"}})
		}
	}
	return s
}

func TestATurnThatChangesModelRecoversPartOfTheGap(t *testing.T) {
	const weak, gap = 78, 83 - 78
	const (
		startsWeak   = `{"modeModels": {"low": "acme/mid"}, "cacheAware": false}`
		startsStrong = `{"modeModels": {"low": "orbit/big", "medium": "acme/mid"}, "cacheAware": false}`
	)
	for _, test := range []struct {
		start, rule     string
		usual, cautious float64
	}{
		{startsWeak, `{"escalation": {"afterRequests": 7, "mode": "high"}}`, 0.75 * 0.8, 0.5 * 0.8},
		{startsStrong, `{"handDown": {"to": "medium", "afterRequests": 7}}`, 0.7, 0.5},
		{startsStrong, `{"handDown": {"to": "medium", "afterRequests": 28}}`, 0.8, 0.8},
		// A cap that cuts in after the edit is no handing down.
		{startsStrong, `{"strategy": "value", "contextCap": {"aboveTokens": 7000, "mode": "medium"}}`, 0.2, 0.2},
	} {
		report := reportOn(t, routertest.MadeUp(t, test.start, test.rule), utc, turnOf(2))
		testkit.Near(t, weak+test.usual*gap, float64(report.Router().Quality))
		testkit.Near(t, weak+test.cautious*gap, float64(report.Cautious.Quality))
	}
}

func TestRoutingPaysOnlyIfItDoesUnderEveryEstimate(t *testing.T) {
	pays := stats.Policy{Overpay: 0.8, OverpayInterval: stats.Interval{0.7, 0.9}}
	even := stats.Policy{Overpay: 1, OverpayInterval: stats.Interval{0.9, 1.1}}
	testkit.Equal(t, stats.Pays, Verdict(pays, pays, []AtSlope{{Verdict: stats.Pays}}))
	testkit.Equal(t, stats.InsideNoise, Verdict(pays, even, []AtSlope{{Verdict: stats.Pays}}))
	testkit.Equal(t, stats.InsideNoise, Verdict(pays, pays, []AtSlope{{Verdict: stats.DoesNotPay}}))
}
