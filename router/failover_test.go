package router_test

import (
	"strings"
	"testing"
	"time"

	"pi-auto/datasets"
	"pi-auto/internal/testkit"
	"pi-auto/pi/catalog"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func TestGeminiTakesOverATurnOnlyBeforeItsToolCalls(t *testing.T) {
	pool := madeup.Pool()
	pool[1].API = "google-vertex"
	r := routertest.New(t, pool, madeup.Config)
	for calls, want := range []string{"acme/mid", "acme/small"} {
		c := talk(t, r)
		if c.say("@high x"); calls > 0 {
			c.answer(100, 0)
		}
		testkit.Equal(t, want, c.decide(router.Retry))
	}
}

func TestBedrockIsReachedThroughTheUsersOwnProfiles(t *testing.T) {
	pool := catalog.Models(func(provider string) bool { return provider == "amazon-bedrock" })
	for region, want := range map[string]string{
		"": "global.", "eu-west-1": "global. eu.", "ap-southeast-2": "global. au.",
	} {
		config := router.DefaultConfig()
		config.Host.CloudRegion, config.ModelFilter.Include = region, []string{"claude-haiku-5-5"}
		r, err := router.New(config, pool, datasets.Library{})
		testkit.Check(t, err)
		c := talk(t, r)
		picks := []string{c.say("hi")}
		for _, fallback := range r.FallbacksOf(&c.Request, c.last) {
			picks = append(picks, fallback.Key)
		}
		prefixes := strings.NewReplacer(
			"amazon-bedrock/",
			"",
			"anthropic.claude-haiku-5-5",
			"",
		).Replace(
			strings.Join(picks, " "),
		)
		testkit.Equal(t, want, prefixes)
	}
	onlyEurope := routertest.New(t, pool, `{"modelFilter": {"include": ["eu.anthropic.claude-haiku-5-5"]}}`)
	testkit.Equal(t, "amazon-bedrock/eu.anthropic.claude-haiku-5-5", talk(t, onlyEurope).say("hi"))
}

func TestADetourIsOneThatCostsMoreOrChangesProvider(t *testing.T) {
	detour := func(prompt, failed string) string {
		c := talk(t, routertest.MadeUp(t)).fail(failed, 529)
		c.Now = c.Now.Add(time.Second)
		c.say(prompt)
		return c.Detour(&c.Request, c.last)
	}
	testkit.Mentions(t, detour("hi", "acme/small"), "acme/small is set aside until", "a dearer model")
	testkit.Equal(t, "", detour("@ultra hi", "orbit/top"))
	testkit.Equal(t, "", detour("hi", "orbit/top"))
}
