package eval

import (
	"testing"

	"pi-auto/costs"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func costOf(t *testing.T, report *Report, name string) float64 {
	t.Helper()
	return float64(policy(t, report.Policies, name).Cost)
}

func uncached(s *madeup.Session, requests int) *madeup.Session {
	s.Say("user", "go")
	for range requests {
		s.Reply(costs.Usage{Input: 10_000, Output: 100})
	}
	return s
}

func TestAProviderThatReportsNoCachingBillsNone(t *testing.T) {
	report := reportOn(t, routertest.MadeUp(t), utc, uncached(newSession("s"), 2))
	testkit.Near(t, 2*(10_000*3+100*15)/1e6, costOf(t, report, "as-recorded"))
	testkit.Near(t, 2*(10_000*10+100*50)/1e6, costOf(t, report, "fixed:orbit/top:medium"))
	// That says nothing of another provider.
	testkit.Near(t, (10_000*1.25+10_000*0.1+200*4)/1e6, costOf(t, report, "fixed:acme/mid:medium"))
}

func TestItTakesSeveralMissesToShowThatAProviderNeverCaches(t *testing.T) {
	const plain, written, read = (10_000*3 + 1_500) / 1e6, (10_000*3.75 + 1_500) / 1e6, (10_000*0.3 + 1_500) / 1e6
	for requests, want := range map[int]float64{5: 5*plain + written + read, 6: 8 * plain} {
		other := madeup.NewSession("other", madeup.Morning, madeup.Pool()[1]).Say("user", "go").
			Reply(costs.Cached(10_000, 0, 100)).Reply(costs.Cached(10_000, 10_000, 100))
		report := reportOn(t, routertest.MadeUp(t), utc, uncached(newSession("s"), requests), other)
		testkit.Near(t, want, costOf(t, report, "fixed:orbit/big:medium"))
	}
}
