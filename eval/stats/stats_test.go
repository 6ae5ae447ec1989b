package stats

import (
	"testing"

	"pi-auto/internal/figure"
	"pi-auto/internal/testkit"
)

func TestALargeGapIsNeverInsideTheNoise(t *testing.T) {
	none := Interval{figure.Unknown, figure.Unknown}
	for _, test := range []struct {
		overpay  figure.Figure
		interval Interval
		want     Verdict
	}{
		{2.6, none, Unproven},
		{0.5, none, Unproven},
		{2.6, Interval{0.9, 4}, Unproven},
		{2.6, Interval{1.1, 4}, DoesNotPay},
		{0.5, Interval{0.4, 0.9}, Pays},
		{1.03, none, InsideNoise},
		{1.03, Interval{0.9, 1.1}, InsideNoise},
		{figure.Unknown, none, NoBaseline},
	} {
		testkit.Equal(t, test.want, Policy{Overpay: test.overpay, OverpayInterval: test.interval}.Verdict())
	}
}
