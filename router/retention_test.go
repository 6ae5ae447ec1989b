package router_test

import (
	"testing"
	"time"

	"pi-auto/costs"
	"pi-auto/hosts/pi/session"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

// listedPool is the made-up pool with Anthropic's lifetimes, under an agent's settings.
func listedPool(t *testing.T, host router.Host) *router.Router {
	t.Helper()
	pool, usual := madeup.Pool(), routertest.MadeUp(t)
	for i := range pool {
		pool[i].PromptCache = model.PromptCache{Short: 300, Long: 3600}
	}
	config := usual.Config
	config.Host, config.CacheAware.DowngradeMarginUsd = host, 100 // so a warm point is never left
	r, err := router.New(config, pool, usual.Library())
	testkit.Check(t, err)
	return r
}

func TestRefreshesAndLongRetentionKeepAPointWarm(t *testing.T) {
	written := costs.Cached(10_000, 0, 100)
	answered := func(u costs.Usage) *madeup.Session {
		return madeup.NewSession("s", madeup.Morning, madeup.Pool()[2]).Say("user", "go").Reply(u)
	}
	for name, test := range map[string]struct {
		*madeup.Session
		host router.Host
		warm bool
	}{
		"left alone":            {answered(written), router.Host{}, false},
		"refreshed":             {answered(written).At(270 * time.Second).Refresh(10_000), router.Host{}, true},
		"long in the settings":  {answered(written), router.Host{LongCache: true}, true},
		"long in the recording": {answered(written.KeptLong()).Reply(costs.Cached(10_000, 10_000, 1)), router.Host{}, true},
		"short again":           {answered(written.KeptLong()).Reply(written), router.Host{}, false},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := new(session.Reader).Read("s", test.Say("user", "more"))
			testkit.Check(t, err)
			request := router.RequestAt(&file.End, file.Replies, madeup.Morning.Add(8*time.Minute))
			decision, err := listedPool(t, test.host).Decide(&request)
			testkit.Check(t, err)
			testkit.Equal(t, test.warm, decision.Key == "orbit/big")
		})
	}
}

func TestUnderLongRetentionASwitchWritesAtTwiceTheInputPrice(t *testing.T) {
	const rest = (9*100_000*0.3 + 10*400*15) / 1e6
	turn := func(host router.Host) float64 {
		return listedPool(t, host).Endpoint("orbit/big").Prices.Turn(100_000, 0)
	}
	testkit.Near(t, 0.375+rest, turn(router.Host{}))
	testkit.Near(t, 0.6+rest, turn(router.Host{LongCache: true}))
}
