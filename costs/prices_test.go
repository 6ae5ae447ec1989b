package costs

import (
	"testing"
	"time"

	"pi-auto/internal/testkit"
)

func TestTheHighestTierPassedPricesTheWholeRequest(t *testing.T) {
	tiers := []Tier{{500_000, Rates{4, 40, 0.4, 0}}, {200_000, Rates{2, 20, 0.2, 3}}}
	prices := Prices{Rates: Rates{1, 10, 0.1, 0}, Tiers: tiers}
	testkit.Near(t, 0.01+0.1+0.01, prices.Request(Cached(200_000, 100_000, 1_000)))
	testkit.Near(t, 0.02+0.6+0.02, prices.Request(Cached(300_000, 100_000, 1_000)))
	testkit.Near(t, 2.4, prices.Request(Usage{Input: 600_000}))
	testkit.Near(t, 0.1+9*0.01+10*0.004, prices.Turn(100_000, 0))
}

func TestACacheHoldsWhatItSawForItsLifetime(t *testing.T) {
	cache := Cache{Tokens: 500}
	testkit.Equal(
		t,
		[]int{500, 300, 0},
		[]int{cache.Hit(900, 60_000, time.Minute), cache.Hit(300, 0, time.Minute), cache.Hit(900, 60_001, time.Minute)},
	)
}
