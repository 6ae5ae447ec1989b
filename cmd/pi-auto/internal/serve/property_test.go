package serve

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-auto/difficulty"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/test/madeup"
)

var failures = []object{
	{"status": 400, "error": "we no longer serve tools like yours"},
	{"status": 400, "error": "The requested model is not supported."},
	{"status": 401, "error": "who are you?"},
	{"status": 403, "error": "Key limit exceeded (total limit)"},
	{"status": 404, "error": "not here"},
	{"status": 500, "error": "oops"},
	{"status": 200, "error": "the stream says no"},
	{"error": "Connection error."},
}

var limits = []object{
	{"status": 429, "error": "slow down"},
	{"status": 429, "error": "Rate limit for this model. Please try again in 20ms"},
	{"status": 402, "error": "pay up"},
	{"status": 429, "error": "slow down", "headers": object{"retry-after": "3600"}},
}

// drawHost gives a host up to eight models with scores, at providers with names of two letters.
func drawHost(t *rapid.T, config object) *host {
	var pool []model.Model
	overrides := object{}
	for i := range rapid.IntRange(2, 8).Draw(t, "models") {
		price := rapid.SampledFrom([]float64{0.1, 1, 3, 10}).Draw(t, "price")
		provider := fmt.Sprint("p", rapid.IntRange(0, 2).Draw(t, "provider"))
		pool = append(pool, madeup.Model(provider, fmt.Sprint("m", i), price, 4*price, 200_000))
		overrides[pool[i].Key()] = object{"intelligence": rapid.IntRange(60, 90).Draw(t, "quality")}
	}
	config["capabilitySource"], config["modelOverrides"] = "ramp-v1", overrides
	if _, classifies := config["classifierModel"]; classifies {
		config["classifierModel"] = pool[0].Key()
	}
	text, _ := json.Marshal(config)
	return newHost(t, pool, string(text))
}

var prompts = rapid.SampledFrom([]string{"hi", "@low hi", "@high hi", "@ultra hi", strings.Repeat("x", 1200)})

func TestNoRequestAfterANamedModelGoesToAnother(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		h := drawHost(t, object{"classifierModel": "", "escalation": object{"afterRequests": 1, "mode": "ultra"}})
		h.pool = append(h.pool, madeup.Model("my", "private", 0, 0, 20_000))
		h.failure = func(string) object {
			if rapid.IntRange(0, 3).Draw(t, "fails") > 0 {
				return nil
			}
			return maps.Clone(rapid.SampledFrom(slices.Concat(failures, limits)).Draw(t, "failure"))
		}
		sideCall := func(method string, params object) func(*rapid.T) {
			return func(*rapid.T) {
				var result struct{ Model string }
				if h.call(method, params, &result) && result.Model != "" {
					h.asked = append(h.asked, result.Model)
				}
			}
		}
		held, conversation := "", []object{{"type": "message", "message": object{"role": "user"}}}
		t.Repeat(map[string]func(*rapid.T){
			"prompt": func(t *rapid.T) { h.prompt(prompts.Draw(t, "prompt"), rapid.IntRange(0, 2).Draw(t, "calls")) },
			"name": func(t *rapid.T) {
				held = rapid.SampledFrom([]string{"my/private", "my/unknown", h.pool[1].Key()}).Draw(t, "name")
				h.prompt("@model:"+held+" secret", 1)
			},
			"reset":    func(*rapid.T) { held = ""; h.hold(difficulty.Hold{}) },
			"resume":   func(*rapid.T) { h.resume() },
			"subagent": sideCall("subagent", object{"agent": object{"name": "scout"}}),
			"task":     sideCall("task.route", object{"profile": "fast", "reason": "direct", "direct": conversation}),
			"compact": func(t *rapid.T) {
				sideCall("route", object{"direct": conversation})(t)
				h.add(object{"type": "compaction", "summary": "so far"})
			},
			"": func(t *rapid.T) {
				for _, model := range h.take() {
					if held != "" && model != held {
						t.Fatalf("%s was asked while %s was held", model, held)
					}
				}
			},
		})
	})
}

func TestASessionFindsTheOneHealthyModelAndStaysThere(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		h := drawHost(t, object{})
		healthy := h.pool[rapid.IntRange(0, len(h.pool)-1).Draw(t, "healthy")].Key()
		failure := rapid.SampledFrom(slices.Concat(failures, limits)).Draw(t, "failure")
		h.failure = func(model string) object {
			if model == healthy {
				return nil
			}
			return maps.Clone(failure)
		}
		prompt := prompts.Draw(t, "prompt")
		for turns := 1; !h.prompt(prompt, 1); turns++ {
			if turns >= len(h.pool)/2 {
				t.Fatalf("%s was not found in %v", healthy, h.asked)
			}
		}
		refusals := 0
		for h.take(); refusals < len(h.pool) && h.now.Sub(madeup.Morning).Minutes() < 3; {
			if !h.prompt(prompt, 0) {
				t.Fatalf("a turn failed after %s was found: %v", healthy, h.asked)
			}
			refusals += len(h.take()) - 1
		}
		// These two are over so soon that the models are rightly tried again.
		brief := failure["error"] == "Connection error." || failure["error"] == limits[1]["error"]
		if refusals >= len(h.pool) && !brief {
			t.Fatalf("%d more refusals", refusals)
		}
	})
}

func TestWhenAllFailAlikeTheNextTurnStartsClean(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		h, failure := drawHost(t, object{}), rapid.SampledFrom(failures).Draw(t, "failure")
		h.failure = func(string) object { return maps.Clone(failure) }
		prompt := prompts.Draw(t, "prompt")
		h.prompt(prompt, 0)
		first := h.take()
		cooldowns, err := h.workspace.Quota().Load(h.now)
		h.check(err)
		h.failure = func(string) object { return nil }
		h.prompt(prompt, 0)
		if len(first) != min(3, len(h.pool)) || len(cooldowns) > 0 || !slices.Equal(h.asked, first[:1]) {
			t.Fatalf("asked %v, cooled %v, then asked %v", first, cooldowns, h.asked)
		}
	})
}
