package stats

import (
	"testing"

	"pi-auto/internal/figure"
	"pi-auto/internal/testkit"
)

func TestOverpayIsAgainstTheCheapestMix(t *testing.T) {
	hull := HullOf([]Spot{{10, 50}, {40, 60}, {50, 90}, {60, 80}})
	testkit.Equal(t, Hull{{10, 50}, {50, 90}}, hull)
	testkit.Equal(t, []figure.Figure{2, 0.5}, []figure.Figure{hull.Overpay(Spot{60, 70}), hull.Overpay(Spot{5, 20})})
	testkit.Equal(t, false, hull.Overpay(Spot{5, 91}).Known())
}

func TestVarianceIsThatOfAPopulation(t *testing.T) {
	testkit.Equal(t, 4.0, Variance([]float64{2, 4, 4, 4, 5, 5, 7, 9}))
}
