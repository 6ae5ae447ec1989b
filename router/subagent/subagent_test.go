package subagent

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/quota"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func decide(t routertest.T, r *router.Router, policy string, agent Agent, cooling ...string) Decision {
	t.Helper()
	parsed, err := Config{}.Merge("policy.json", []byte(policy))
	if err != nil {
		t.Fatal(err)
	}
	dispatcher, err := New(r, parsed)
	if err != nil {
		t.Fatal(err)
	}
	decision, err := dispatcher.Decide(&agent, routertest.Cooling(cooling...))
	if err != nil {
		t.Fatal(err)
	}
	return decision
}

var namesByTier = [...]string{
	"scout quick-check",
	"researcher ce-git-history-analyzer ce-repo-research-analyst",
	"worker coder implementer gentle-ai-worker previewer inspector",
	"reviewer ce-security-reviewer ce-correctness-reviewer planReviewer",
	"ce-architecture-strategist planner spec-analyzer",
	"oracle advisor",
}

func TestTheTierComesFromNameThenDescriptionThenTools(t *testing.T) {
	tierOf := func(agent Agent) Tier {
		tier, _ := Classify(&agent)
		return tier
	}
	for tier, names := range namesByTier {
		for name := range strings.FieldsSeq(names) {
			if got := tierOf(Agent{Name: name}); got != Tier(tier) {
				t.Errorf("%s is %s", name, got)
			}
		}
	}
	testkit.Equal(t, []Tier{Fast, Reason, Build, Research}, []Tier{
		tierOf(Agent{Name: "scout", Description: "Audits code", Tools: []string{"bash"}}),
		tierOf(Agent{Name: "x", Description: "Audits code", Tools: []string{"bash"}}),
		tierOf(Agent{Name: "x", Description: "Follows the plan for our Oracle database", Tools: []string{"read", "Write"}}),
		tierOf(Agent{Name: "x", Tools: []string{"read", "grep"}}),
	})
}

func tierPicks(t *testing.T, r *router.Router, policy string) string {
	var picks []string
	for _, names := range namesByTier {
		d := decide(t, r, policy, Agent{Name: strings.Fields(names)[0]})
		picks = append(picks, d.Model.ID+":"+d.Level.String())
	}
	return strings.Join(picks, " ")
}

func TestEachProfilesTiers(t *testing.T) {
	pool := append(
		madeup.Pool(),
		madeup.Model("acme", "junk", 0.01, 0.04, 0),
		madeup.Model("acme", "tiny", 0.1, 0.4, 0),
		madeup.Model("orbit", "wise", 9, 40, 0),
		madeup.Model("orbit", "best", 50, 200, 0),
	)
	r := routertest.New(
		t,
		pool,
		madeup.Config,
		`{"modelOverrides": {"junk": {"intelligence": 37}, "tiny": {"intelligence": 38}, "wise": {"intelligence": 84}, `+
			`"best": {"intelligence": 89}}}`,
	)
	for profile, want := range map[string]string{
		"quota-saver": "tiny:low tiny:low small:low small:low mid:low big:low",
		"balanced":    "tiny:medium small:medium mid:medium big:medium wise:medium best:medium",
		"quality":     "small:medium mid:medium mid:medium wise:high top:high best:high",
	} {
		testkit.Equal(t, want, tierPicks(t, r, fmt.Sprintf(`{"profile": %q}`, profile)))
	}
}

func TestWithNoScoresPriceAndReasoningSplitThePool(t *testing.T) {
	pool := madeup.Pool()
	pool[0].Reasoning, pool[1].Reasoning = false, false
	testkit.Equal(
		t,
		"small:off small:off mid:off big:medium big:medium top:medium",
		tierPicks(t, routertest.New(t, pool), "{}"),
	)
}

func TestThePolicysOrderOfPrecedence(t *testing.T) {
	r := routertest.MadeUp(t, `{"modelFilter": {"exclude": ["top"]}}`)
	policy := `{"tiers": {"fast": "acme/mid:off", "oracle": "orbit/top"},
		"agents": {"a-scout": {"model": "orbit/top:high", "tier": "build"}, "b-scout": {"tier": "reason"}}}`
	for name, want := range map[string]string{
		"a-scout": "orbit/top:high", "b-scout": "orbit/big:medium", "scout": "acme/mid:off",
		"oracle": "orbit/big:medium",
	} {
		testkit.Equal(t, want, decide(t, r, policy, Agent{Name: name}).String())
	}
}

func TestALargeTaskMovesToTheLargestWindowInItsTierOrBelow(t *testing.T) {
	r := routertest.MadeUp(t)
	testkit.Equal(t, "orbit/big", decide(t, r, "{}", Agent{Name: "reviewer", TaskTokens: 30_000}).Key)
	testkit.Equal(t, "acme/mid", decide(t, r, "{}", Agent{Name: "reviewer", TaskTokens: 30_001}).Key)
}

func TestWithNothingAsCheapACoolingPrimaryIsKept(t *testing.T) {
	d := decide(t, routertest.MadeUp(t), "{}", Agent{Name: "scout"}, "acme")
	testkit.Equal(t, "acme/small", d.Key)
	testkit.Mentions(t, d.Reason(), "cooling down")
}

func TestAnUnknownAgentIsCheap(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		// No word of the vocabulary starts with a z.
		words := rapid.StringMatching(`(z[a-z]{0,9}(oracle|planner|reviewer)?[-_ 0-9])*`)
		agent := Agent{
			Name:        words.Draw(t, "name"),
			Description: words.Draw(t, "description"),
			Tools:       rapid.SliceOf(words).Draw(t, "tools"),
		}
		if tier, _ := Classify(&agent); tier != Fast && tier != Build {
			t.Fatalf("%s", tier)
		}
	})
}

func TestAFallbackNeverCostsMore(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		r := routertest.New(t, pool, layers...)
		policy := fmt.Sprintf(`{"profile": %q}`, rapid.SampledFrom(stanceNames).Draw(t, "profile"))
		agent := Agent{
			Name:       strings.Fields(rapid.SampledFrom(namesByTier[:]).Draw(t, "tier"))[0],
			TaskTokens: 20_000 * rapid.IntRange(0, 3).Draw(t, "task"),
		}
		calm := decide(t, r, policy, agent)
		troubled := decide(
			t,
			r,
			policy,
			agent,
			rapid.SampledFrom([]string{calm.Key, calm.Model.Provider, "p1"}).Draw(t, "cooling"),
		)
		for _, route := range append(append(calm.Fallbacks, troubled.Fallbacks...), troubled.Route) {
			if route.Cost(madeup.Morning) > calm.Cost(madeup.Morning) {
				t.Fatalf("%s costs more than %s", route, calm.Route)
			}
		}
	})
}

func TestDigitsInOrdinaryTextAreNoStatus(t *testing.T) {
	settings := router.DefaultConfig().Quota
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.StringMatching(
			`(at|in|line|after|found) [a-z]{1,4}(\.js:|, |#)[0-9,]{0,3}(429|529|503)[0-9:]{0,3}( tokens)?`,
		).Draw(
			t,
			"text",
		)
		for _, answer := range []quota.Answer{{Model: "a/b", Status: 200}, {Model: "a/b", Error: text}} {
			if settings.FaultIn(&answer, madeup.Morning).Status >= 400 {
				t.Fatalf("%+v has a failing status", answer)
			}
		}
	})
}

func TestTheHistoryKeepsTheLastFifty(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var history History
		count := rapid.IntRange(1, 200).Draw(t, "decisions")
		for i := range count {
			history = history.With(Decision{Agent: fmt.Sprint(i), Level: model.Low})
		}
		if len(history) != min(count, 50) || history[0].Agent != fmt.Sprint(max(count-50, 0)) ||
			history[len(history)-1].Agent != fmt.Sprint(count-1) {
			t.Fatalf("%d kept, from %s", len(history), history[0].Agent)
		}
	})
}
