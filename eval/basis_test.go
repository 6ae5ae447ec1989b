package eval

import (
	"testing"

	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func TestTheBillAndThePoliciesStandOnOnePriceBasis(t *testing.T) {
	for override, test := range map[string]struct {
		factor float64
		basis  string
	}{
		`{}`:                   {1, ListPrices},
		`{"costCoef": 0.5}`:    {0.5, OwnPrices},
		`{"priceBlended": 12}`: {2, OwnPrices}, // it lists (3 x 3 + 15) / 4 = 6
		`{"costCoefHours": [{"hours": [8, 10], "factor": 0.8}]}`: {0.8, OwnPrices},
	} {
		s := newSession("s").Say("user", "@high go").Reply(oneRequest)
		usage := madeup.Object{"input": 100_000, "cost": madeup.Object{"total": 0.3}}
		s.Entry("compaction", madeup.Object{"summary": "short", "usage": usage})
		report := reportOn(t, routertest.MadeUp(t, `{"modelOverrides": {"big": `+override+`}}`), utc, s)
		testkit.Equal(t, test.basis, report.PriceBasis)
		testkit.Near(t, onBig, report.Recorded.Listed)
		testkit.Near(t, test.factor*onBig, report.Recorded.Cost)
		testkit.Near(t, test.factor*onBig, costOf(t, report, "router"))
		testkit.Near(t, test.factor*0.3, report.Recorded.Other)
	}
}
