package router_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pi-auto/canonical"
	"pi-auto/datasets"
	"pi-auto/frontier"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/pi/catalog"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func modelsOf(providers ...string) []model.Model {
	return catalog.Models(
		func(provider string) bool { return len(providers) == 0 || slices.Contains(providers, provider) },
	)
}

func source(name string) string { return fmt.Sprintf(`{"capabilitySource": %q}`, name) }

func TestRepresentativeModelsLandInTheirModes(t *testing.T) {
	for edition, byMode := range map[string][4]string{
		"ramp-v1": {
			"gemini-3.1-pro claude-sonnet-5 gpt-5.4 gpt-5.4-nano", "kimi-k2.7-code claude-opus-4-8 gpt-5.6-terra",
			"gpt-5.5 gpt-5.6-sol grok-4.5 glm-5.2", "claude-opus-5 claude-fable-5",
		},
		"aa-v4": {
			"deepseek-v4-flash glm-5.1 gpt-5.4-mini gpt-5.4-nano " +
				"gemini-3.1-flash-lite", "gpt-5.4 gpt-5.6-luna glm-5.2 gemini-3.1-pro kimi-k2.7-code",
			"gpt-5.6-terra grok-4.5 claude-opus-4-7 claude-sonnet-5 gpt-5.5", "claude-opus-5 claude-fable-5 gpt-5.6-sol kimi-k3",
		},
	} {
		r := routertest.New(t, nil, source(edition))
		for mode, names := range byMode {
			for name := range strings.FieldsSeq(names) {
				points := r.Rate(
					model.Model{
						Provider:         "any",
						ID:               name,
						Reasoning:        true,
						ThinkingLevelMap: model.LevelMap{XHigh: model.Mapped, Max: model.Mapped},
					},
				).Points()
				if best := points[len(points)-1]; best.Mode != frontier.Mode(mode) || best.Basis != router.Measured {
					t.Errorf("%s in %s is %s and %s", name, edition, best.Mode, best.Basis)
				}
			}
		}
	}
}

func TestTheWholeCatalogueMatchesAsReviewed(t *testing.T) {
	var editions []*datasets.Edition
	for _, source := range datasets.Sources() {
		editions = append(editions, datasets.Library{}.Editions(source)...)
	}
	lines := map[string]bool{}
	for _, model := range modelsOf() {
		var matches []string
		for _, edition := range editions {
			if rows, inherited := edition.Match(canonical.NameOf(model.Provider, model.ID)); inherited {
				matches = append(matches, "<"+rows[0].Model)
			} else if len(rows) > 0 {
				matches = append(matches, rows[0].Model)
			}
		}
		slices.Sort(matches)
		lines[strings.Join(append([]string{model.ID}, slices.Compact(matches)...), " ")] = true
	}
	testkit.Golden(
		t,
		"testdata/matches.txt",
		"# An id, then its rows in any edition; < is inherited.\n"+strings.Join(slices.Sorted(maps.Keys(lines)), "\n")+"\n",
	)
}

func TestEachBigProvidersPicksAreAsReviewed(t *testing.T) {
	var picks strings.Builder
	for provider := range strings.FieldsSeq("anthropic openai openai-codex google xai zai deepseek moonshotai " +
		"github-copilot openrouter amazon-bedrock") {
		for _, name := range []string{"ramp", "aa"} {
			r := routertest.New(t, modelsOf(provider), source(name))
			fmt.Fprintf(&picks, "%s in %s:", provider, r.Edition.Name)
			for _, mode := range frontier.Modes {
				c := talk(t, r)
				c.say("@" + mode.String() + " x")
				fmt.Fprintf(&picks, " %s:%s", c.last.Model.ID, c.last.Level)
			}
			picks.WriteString("\n")
		}
	}
	testkit.Golden(t, "testdata/picks.txt", picks.String())
}

func TestCostFollowsThePriceRatioAndTheCoefficients(t *testing.T) {
	pool := []model.Model{
		madeup.Model("maker", "claude-opus-4-8", 5, 25, 0),
		madeup.Model("plan", "claude-opus-4-8", 0, 0, 0),
		madeup.Model("shop", "eu.anthropic.claude-opus-4-8", 10, 50, 0),
	}
	for i := range pool {
		pool[i].ThinkingLevelMap.XHigh = model.Mapped
	}
	r := routertest.New(t, pool, source("ramp-v1"), `{"modelOverrides": {
		"claude-opus-4-8": {"costCoef": 0.5},
		"maker/claude-opus-4-8": {"costCoef": 0.4,
		"costCoefHours": [{"hours": [22, 2], "factor": 3}, {"hours": [1, 3], "factor": 2}]}}}`)
	cost := func(key string, hour int) float64 {
		return r.Endpoint(key).Points()[0].Cost(time.Date(2026, 1, 1, hour, 0, 0, 0, time.FixedZone("", -8*3600))) / 1.08
	}
	for hour, want := range map[int]float64{21: 0.4, 22: 1.2, 1: 2.4, 2: 0.8, 3: 0.4} {
		testkit.Near(t, want, cost("maker/claude-opus-4-8", hour))
	}
	testkit.Near(t, 0.5, cost("plan/claude-opus-4-8", 0))
	testkit.Near(t, 1, cost("shop/eu.anthropic.claude-opus-4-8", 0))
}

func TestAnUnknownPriceIsNotFree(t *testing.T) {
	for _, price := range []string{``, `, "cost": {"input": null, "output": null}`, `, "cost": {"input": 0, ` +
		`"output": 0}`, `, "cost": {"input": -1000000, "output": -1000000}`} {
		extra, err := model.ParsePool("pool", []byte(`[{"provider": "openrouter", "id": "auto"`+price+`}]`))
		testkit.Check(t, err)
		pool := append(madeup.Pool(), extra...)
		r := routertest.New(t, pool, madeup.Config, `{"modelOverrides": {"auto": {"intelligence": 79.9}}}`)
		testkit.Equal(t, "acme/mid", talk(t, r).say(ofLength(1200)))
		testkit.Equal(t, math.Inf(1), r.Endpoint("openrouter/auto").Points()[0].Cost(madeup.Morning))
		free := routertest.New(
			t,
			pool,
			madeup.Config,
			`{"modelOverrides": {"auto": {"intelligence": 79.9, "priceBlended": 0}}}`,
		)
		testkit.Equal(t, "openrouter/auto", talk(t, free).say(ofLength(1200)))
	}
}

func TestAnOverrideKeepsEveryEffortAndItsMode(t *testing.T) {
	plain := routertest.New(t, modelsOf("openai"), source("aa"))
	halved := routertest.New(
		t,
		append(modelsOf("openai"), madeup.Pool()...),
		source("aa"),
		`{"modelOverrides": {"gpt-6.2-sol": {"costCoef": 0.5}, "mid": {"intelligence": 52}}}`,
	)
	before, after := plain.Endpoint("openai/gpt-6.2-sol").Points(), halved.Endpoint("openai/gpt-6.2-sol").Points()
	testkit.Equal(t, true, len(before) > 2 && len(before) == len(after))
	for i := range before {
		testkit.Near(t, before[i].Cost(madeup.Morning)/2, after[i].Cost(madeup.Morning))
		testkit.Equal(t, before[i].Quality, after[i].Quality)
	}
	rescaled := halved.Endpoint("acme/mid").Points()[0]
	testkit.Equal(t, []any{"aa-v5", frontier.High}, []any{halved.Edition.Name, rescaled.Mode})
	testkit.Equal(t, true, rescaled.Quality >= 55.5)
}

func TestAnEffortThatCannotRunGivesNoPoint(t *testing.T) {
	r := routertest.New(t, []model.Model{{Provider: "a", ID: "claude-opus-4-8", Reasoning: true}}, source("ramp-v1"))
	testkit.Equal(t, 0, len(r.Points))
	testkit.Mentions(t, r.Skipped()[0].Reason, "cannot run at xhigh")
}

func TestAnIncludedModelAdmitsNoReseller(t *testing.T) {
	for term, want := range map[string]string{
		"openai/gpt-6.2-sol": "openai", "openai/": "openai", "z-ai/glm": "openrouter",
		"openrouter/openai/": "openrouter",
	} {
		r := routertest.New(t, modelsOf("openai", "openrouter"), fmt.Sprintf(`{"modelFilter": {"include": [%q]}}`, term))
		providers := map[string]bool{}
		for _, point := range r.Points {
			providers[point.Model.Provider] = true
		}
		testkit.Equal(t, map[string]bool{want: true}, providers)
	}
}

func TestAnIncludedProviderAdmitsNoReseller(t *testing.T) {
	r := routertest.New(
		t,
		modelsOf("anthropic", "openrouter"),
		`{"modelFilter": {"include": ["Anthropic"], "exclude": ["FABLE", "nothing"]}}`,
	)
	testkit.Equal(t, true, len(r.Points) > 0)
	for _, point := range r.Points {
		if point.Model.Provider != "anthropic" || strings.Contains(point.Key, "fable") {
			t.Errorf("%s passed the filter", point.Key)
		}
	}
	testkit.Equal(t, []string{`modelFilter.exclude: "nothing" matches nothing in the pool`}, r.Warnings())
}
