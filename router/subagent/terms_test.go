package subagent

import (
	"strings"
	"testing"

	"pi-auto/model"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

// A launch is decided in the made-up pool, with two more models that have no score.
type launch struct {
	name, agent, config, policy string
	terms                       Terms
	// want is the decision, or else refusal is a part of the error.
	want, refusal string
}

func checkLaunches(t *testing.T, launches []launch) {
	t.Helper()
	plain := madeup.Model("local", "plain", 0.01, 0.01, 64_000)
	plain.Reasoning = false
	pool := append(madeup.Pool(), madeup.Model("local", "private", 0.1, 0.1, 64_000), plain)
	for _, l := range launches {
		t.Run(l.name, func(t *testing.T) {
			policy, err := Config{}.Merge("policy.json", []byte("{"+l.policy+"}"))
			if err != nil {
				t.Fatal(err)
			}
			x, err := New(routertest.New(t, pool, madeup.Config, "{"+l.config+"}"), policy)
			if err != nil {
				t.Fatal(err)
			}
			d, err := x.DecideUnder(&Agent{Name: l.agent}, &l.terms, routertest.Cooling())
			if err != nil {
				if l.refusal == "" || !strings.Contains(err.Error(), l.refusal) {
					t.Fatal(err)
				}
				return
			}
			if d.String() != l.want {
				t.Errorf("got %s, want %s%s", d, l.want, l.refusal)
			}
			for _, fallback := range d.Fallbacks {
				if !l.terms.allows(fallback.Key) {
					t.Errorf("the fallback %s is outside the scope", fallback)
				}
			}
		})
	}
}

func within(models ...string) Terms { return Terms{Scope: append([]string{}, models...)} }

func TestAScopeBoundsEveryChoice(t *testing.T) {
	orbit := within("orbit/big", "orbit/top")
	onlyParent := Terms{Scope: []string{"pi-router/auto"}, Parent: Parent{Model: "pi-router/auto", Virtual: true}}
	checkLaunches(t, []launch{
		{name: "upwards", agent: "scout", terms: orbit, want: "orbit/big:medium"},
		{name: "downwards", agent: "oracle", terms: within("acme/small", "acme/mid"), want: "acme/mid:medium"},
		{name: "fallbacks", agent: "oracle", terms: orbit, want: "orbit/top:medium"},
		{
			name: "a tier's model", agent: "scout", policy: `"tiers": {"fast": "acme/mid"}`, terms: orbit,
			want: "orbit/big:medium",
		},
		{
			name: "modeModels", agent: "worker", config: `"modeModels": {"medium": "acme/mid"}`, terms: orbit,
			want: "orbit/big:medium",
		},
		{
			name: "no scores", agent: "reviewer", terms: within("local/private", "local/plain"),
			want: "local/private:medium",
		},
		{name: "only the parent", agent: "scout", terms: onlyParent, want: "pi-router/auto"},
		{name: "empty", agent: "scout", terms: within(), refusal: "allows scout no model"},
		{
			name: "the filter still applies", agent: "scout", terms: orbit,
			config: `"modelFilter": {"exclude": ["orbit"]}`, refusal: "allows scout no model",
		},
		{
			name: "an agent's model", agent: "scout", terms: orbit,
			policy: `"agents": {"scout": {"model": "acme/mid"}}`, refusal: "acme/mid, is outside",
		},
	})
}

func TestTheUsersLevelIsObeyed(t *testing.T) {
	high, ratedPlain := Terms{Level: model.High}, `"modelOverrides": {"local/plain": {"intelligence": 70}}`
	checkLaunches(t, []launch{
		{
			name: "over the profile", agent: "scout", policy: `"profile": "quota-saver"`, terms: high,
			want: "acme/small:high",
		},
		{
			name: "over the policy", agent: "scout", policy: `"tiers": {"fast": "acme/mid:low"}`, terms: high,
			want: "acme/mid:high",
		},
		{name: "off", agent: "reviewer", terms: Terms{Level: model.Off}, want: "orbit/big:off"},
		{
			name: "under the ceiling", agent: "scout", terms: Terms{Level: model.High, Ceiling: model.Low},
			want: "acme/small:low",
		},
		{name: "unset, on any model", agent: "scout", config: ratedPlain, want: "local/plain:off"},
		{name: "on a model that thinks", agent: "scout", config: ratedPlain, terms: high, want: "acme/small:high"},
	})
}
