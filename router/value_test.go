package router_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/testkit"
	"pi-auto/pi/catalog"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

const byValue = `{"strategy": "value"}`

func shop(t *testing.T, provider string, layers ...string) *router.Router {
	return routertest.New(t, catalog.Models(func(name string) bool { return name == provider }), layers...)
}

// At $50 a solved task, sol's 6.4 points over terra are worth its $0.68 only while the context is small.
func TestAHigherModeMovesUpOnlyWhenTheGainCoversTheBill(t *testing.T) {
	r := shop(t, "openai", `{"capabilitySource": "ramp-v1"}`)
	for tokens, want := range map[int]string{40_000: "openai/gpt-5.6-sol", 60_000: "openai/gpt-5.6-terra"} {
		c := talk(t, r)
		c.History.SetToolResults(8)
		c.History.SetContextTokens(tokens)
		testkit.Equal(t, want, c.say(ofLength(1200)))
	}
	testkit.Equal(t, "openai/gpt-5.6-terra", talk(t, r).say("hi"))
}

func TestAskingForLowNeverCostsMoreThanAnOrdinaryTurn(t *testing.T) {
	r := shop(t, "openai", `{"worth": {"low": 0.3}}`)
	testkit.Equal(t, talk(t, r).say("go"), talk(t, r).say("@low go"))
}

func TestAShortPromptNeverGoesToAProvidersWeakestModel(t *testing.T) {
	for _, edition := range []string{"ramp-v1", "ramp-v2", "aa-v4", "aa-v5"} {
		for _, provider := range []string{"anthropic", "openai", "google"} {
			r := shop(t, provider, fmt.Sprintf(`{"capabilitySource": %q}`, edition))
			c := talk(t, r)
			c.say("find the race in the scheduler")
			weaker := func(point *router.Point) bool { return point.Quality < c.last.Quality }
			stronger := func(point *router.Point) bool { return point.Quality > c.last.Quality+5 }
			if !slices.ContainsFunc(r.Points, weaker) && slices.ContainsFunc(r.Points, stronger) {
				t.Errorf("%s picks %s", edition, c.last.Route)
			}
		}
	}
}

func TestTheUsersPricesMoveTheWorkhorse(t *testing.T) {
	r := shop(t, "openai", `{"modelOverrides": {"gpt-6.2-sol": {"costCoefHours": [{"hours": [12, 18], "factor": 9}]}}}`)
	c := talk(t, r)
	testkit.Equal(t, "openai/gpt-6.2-sol", c.say("hi"))
	testkit.Equal(t, "openai/gpt-6.1-terra", c.answer(100, 4*time.Hour).say("hi"))
	testkit.Equal(t, "openai/gpt-6-luna", talk(t, shop(t, "openai", `{"worth": {"low": 0.1}}`)).say("hi"))
}

func TestAPinAndItsFollowUpNameABandAndThenValueTakesOver(t *testing.T) {
	for pin, want := range map[string]string{"@low": "openai/gpt-6.1-terra", "@ultra": "openai/gpt-6.3-astra"} {
		c := talk(t, shop(t, "openai"))
		testkit.Equal(t, want, c.say(pin+" go"))
		testkit.Equal(t, want, c.answer(100_000, time.Minute).say("ok"))
		testkit.Equal(t, "openai/gpt-6.2-sol", c.answer(100_000, time.Minute).say("ok"))
	}
}

func TestUnderValueTheUsersOwnSettingsStillNameABand(t *testing.T) {
	c := talk(t, shop(t, "openai", `{"contextCap": {"aboveTokens": 100000, "mode": "low"},
		"modeModels": {"medium": "openai/gpt-6-luna"}}`))
	testkit.Equal(t, "openai/gpt-6-luna", c.say(ofLength(1200)))
	testkit.Equal(t, "openai/gpt-6.2-sol", c.answer(100, cold).say(ofLength(130)))
	testkit.Equal(t, "openai/gpt-6.1-terra", c.answer(150_000, cold).decide(router.Continuation))
	testkit.Equal(t, "openai/gpt-6.1-terra", c.answer(150_000, 0).say("more"))
}

func TestACompactionGoesToTheWorkhorse(t *testing.T) {
	c := talk(t, shop(t, "openai"))
	c.say("@ultra go")
	testkit.Equal(t, "openai/gpt-6.2-sol", c.answer(50_000, time.Minute).decide(router.Direct))
}

func TestTheClassifierIsAskedWhileAGradeCouldChangeThePick(t *testing.T) {
	for include, want := range map[string]bool{"openai": true, "gpt-6.2-sol": false} {
		c := talk(t, shop(t, "openai", fmt.Sprintf(`{"classifierModel": "openai/gpt-6.2-sol",
			"modelFilter": {"include": [%q]}}`, include)))
		c.say("hi")
		c.answer(5_000, time.Minute).say("again")
		_, asked := c.ClassifierFor(&c.Request, c.last)
		testkit.Equal(t, want, asked)
	}
}

func TestAModelWithOnlyAModeIsRatedAtTheFootOfIt(t *testing.T) {
	pool := append(catalog.Models(catalog.IsMaker), madeup.Model("home", "mine", 0, 0, 200_000))
	c := talk(t, routertest.New(t, pool, `{"modelOverrides": {"mine": {"capabilityMode": "high", "priceBlended": 0}}}`))
	testkit.Equal(t, "home/mine", c.say("hi"))
	testkit.Equal(t, 68.7, c.last.Quality)
	testkit.Equal(t, "openai/gpt-6.2-sol", c.decide(router.Retry))
}

func TestStatusKnowsWhichModelsAreNewer(t *testing.T) {
	pool := append(catalog.Models(catalog.IsMaker), madeup.Model("openai", "gpt-7-nova", 1, 5, 200_000))
	r := routertest.New(t, pool, `{"modeModels": {"low": "openai/gpt-6.1-sol", "high": "openai/gpt-6.2-sol"}}`)
	testkit.Mentions(t, fmt.Sprint(r.NewerThanTable()), "openai/gpt-7-nova")
	testkit.Equal(t, false, slices.Contains(r.NewerThanTable(), "openai/gpt-5.5"))
	testkit.Equal(t, 0, len(r.Superseded(madeup.Morning)))
	r = routertest.New(t, pool, `{"modeModels": {"low": "openai/gpt-6-astra"}}`)
	testkit.Mentions(t, fmt.Sprint(r.Superseded(madeup.Morning)), "modeModels.low names openai/gpt-6-astra")
}

func TestNoContextPushesAPickBelowTheWorkhorse(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		for i := range pool {
			pool[i].ContextWindow, pool[i].Input = 1_000_000, []string{"text", "image"}
		}
		r, request := routertest.New(t, pool, append(layers, byValue)...), drawRequest(t)
		workhorse := mustDecide(t, r, router.Request{Now: request.Now, Cooldowns: request.Cooldowns})
		request.Previous.Model = pool[0].Key()
		request.Previous.Cache = costs.Cache{Tokens: request.History.ContextTokens(), At: request.Now.UnixMilli()}
		if pick := mustDecide(t, r, request); pick.Quality < workhorse.Quality && pick.Priced {
			t.Fatalf("%s is below %s", pick.Route, workhorse.Route)
		}
	})
}

func TestALowerPriceMovesAPickOnlyToThatModel(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		request, key := drawRequest(t), pool[0].Key()
		coefficient := rapid.Float64Range(0.01, 1).Draw(t, "coef")
		discount := fmt.Sprintf(`{"modelOverrides": {%q: {"costCoef": %g}}}`, key, coefficient)
		before := routertest.New(t, pool, append(layers, byValue)...)
		after := routertest.New(t, pool, append(layers, byValue, discount)...)
		if was, is := mustDecide(t, before, request), mustDecide(t, after, request); is.Key != was.Key && is.Key != key {
			t.Fatalf("from %s to %s", was.Route, is.Route)
		}
		mode := rapid.SampledFrom(frontier.Modes[:]).Draw(t, "pin")
		request.Pin = difficulty.Pin("@" + mode.String())
		if was, is := mustDecide(t, before, request), mustDecide(t, after, request); is.Mode < min(was.Mode, mode) {
			t.Fatalf("a pinned turn fell from %s to %s", was.Route, is.Route)
		}
	})
}
