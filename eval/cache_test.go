package eval

import (
	"strings"
	"testing"
	"time"

	"pi-auto/costs"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

// On orbit/big, a prompt of this size costs the dollars below.
const (
	large                      = 250_000
	toWrite, toRead, toWrite1h = 0.9375, 0.075, 1.5
	toRefresh                  = toRead + 15e-6
)

func warmedPool(t *testing.T, host router.Host, api string) *router.Router {
	t.Helper()
	big, usual := madeup.Pool()[2], routertest.MadeUp(t)
	big.PromptCache, big.ContextWindow, big.API = model.PromptCache{Short: 300, Long: 3600}, 1_000_000, api
	config := usual.Config
	config.Host = host
	r, err := router.New(config, []model.Model{big}, usual.Library())
	testkit.Check(t, err)
	return r
}

func TestEveryPolicyGetsTheWarmingThatPiWouldGiveIt(t *testing.T) {
	for name, test := range map[string]struct {
		host          router.Host
		api, waitsFor string
		minutes       time.Duration
		want          float64
	}{
		"a short pause":      {waitsFor: "user", minutes: 4, want: toWrite + toRead},
		"an idle pause":      {waitsFor: "user", minutes: 10, want: toWrite + 2*toRefresh + toRead},
		"idle for too long":  {waitsFor: "user", minutes: 40, want: toWrite + 6*toRefresh + toWrite},
		"a slow tool":        {waitsFor: "toolResult", minutes: 40, want: toWrite + 8*toRefresh + toRead},
		"warming is off":     {router.Host{Warming: costs.NeverWarm}, "", "toolResult", 10, 2 * toWrite},
		"only while working": {router.Host{Warming: costs.WarmWhileWorking}, "", "user", 10, 2 * toWrite},
		"a thinking budget":  {router.Host{}, "anthropic-messages", "user", 10, 2 * toWrite},
		"the one-hour cache": {router.Host{LongCache: true}, "", "user", 40, toWrite1h + toRead},
	} {
		t.Run(name, func(t *testing.T) {
			cold := costs.Cached(large, 0, 0)
			second := cold
			if test.minutes < 5 {
				second = costs.Cached(large, large, 0)
			}
			s := newSession("s").Say("user", "go").Reply(cold)
			s.At(test.minutes*time.Minute).Say(test.waitsFor, "go").Reply(second)
			report := reportOn(t, warmedPool(t, test.host, test.api), utc, s)
			testkit.Near(t, test.want, float64(report.Router().Cost))
			testkit.Near(t, test.want, float64(policy(t, report.Policies, "fixed:orbit/big:medium").Cost))
			testkit.Near(t, test.want, float64(report.Used.Cost))
			testkit.Near(t, report.Recorded.Cost, float64(policy(t, report.Policies, "as-recorded").Cost))
		})
	}
}

func TestASmallPromptIsNotWorthARefresh(t *testing.T) {
	s := newSession("s").Say("user", "go").Reply(costs.Cached(200_000, 0, 0))
	s.At(10*time.Minute).Say("user", "go").Reply(costs.Cached(200_000, 0, 0))
	testkit.Near(t, 2*0.75, float64(reportOn(t, warmedPool(t, router.Host{}, ""), utc, s).Router().Cost))
}

func TestASessionWithRefreshesReplaysToItsBill(t *testing.T) {
	s := newSession("s").Say("user", "go").Reply(costs.Cached(large, 0, 0)).At(273 * time.Second).Refresh(large)
	s.At(8*time.Minute).Say("user", "go").Reply(costs.Cached(large, large, 0))
	// Pi is closed after one more refresh, and opened again the next day.
	s.At(13*time.Minute).Refresh(large).At(24*time.Hour).Say("user", "go").Reply(costs.Cached(large, 0, 0))
	report := reportOn(t, warmedPool(t, router.Host{}, ""), utc, s.At(24*time.Hour+273*time.Second).Refresh(large))
	const bill = 2*toWrite + toRead + 3*toRefresh
	testkit.Near(t, 3*toRefresh, report.Recorded.Refreshes)
	testkit.Near(t, bill, report.Recorded.Cost+report.Recorded.Other)
	testkit.Near(t, bill, report.Recorded.Repriced)
	testkit.Near(t, bill, float64(policy(t, report.Policies, "as-recorded").Cost))
	testkit.Near(t, bill, float64(report.Router().Cost))
}

func TestTheRouterKnowsOfTheRefreshesThatItWouldHaveSent(t *testing.T) {
	pool, usual := madeup.Pool()[1:3], routertest.MadeUp(t, `{"weights": {"contextTokens": 0}, "followUp": false}`)
	pool[1].PromptCache, pool[1].ContextWindow = model.PromptCache{Short: 300}, 1_000_000
	s := newSession("s").Say("user", "@high go").Reply(costs.Cached(large, 0, 0))
	s.At(10*time.Minute).Say("user", strings.Repeat("x", 200)).Reply(costs.Cached(large, 0, 0))
	for warming, switches := range map[costs.Warming]int{costs.WarmWhenIdle: 0, costs.NeverWarm: 1} {
		config := usual.Config
		config.Host.Warming, config.CacheAware.DowngradeMarginUsd = warming, 100 // so a warm point is never left
		r, err := router.New(config, pool, usual.Library())
		testkit.Check(t, err)
		testkit.Equal(t, switches, reportOn(t, r, utc, s).Switches)
	}
}
