package subagent

import (
	"testing"

	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

const scoutOnMid = `"agents": {"scout": {"model": "acme/mid"}}`

func under(model string) Terms { return Terms{Parent: Parent{Model: model}} }

func TestChildrenInheritAModelThatTheRouterCouldNotPick(t *testing.T) {
	top, private := under("orbit/top"), under("local/private")
	checkLaunches(t, []launch{
		{name: "one that it could", agent: "scout", terms: top, want: "acme/small:medium"},
		{name: "virtual", agent: "scout", terms: Terms{Parent: Parent{"task/fast", true}}, want: "acme/small:medium"},
		{name: "no score", agent: "scout", terms: private, want: "local/private"},
		{name: "outside the pool", agent: "scout", terms: under("far/away"), want: "far/away"},
		{name: "over the policy", agent: "scout", policy: scoutOnMid, terms: private, want: "local/private"},
		{name: "barred", agent: "scout", config: `"modelFilter": {"exclude": ["top"]}`, terms: top, want: "orbit/top"},
		{
			name: "off the frontier", agent: "scout", terms: top,
			config: `"modelOverrides": {"orbit/top": {"frontier": false}}`, want: "orbit/top",
		},
		{
			name: "outside the scope", agent: "scout", refusal: "local/private, is outside",
			terms: Terms{Parent: private.Parent, Scope: []string{"acme/mid"}},
		},
	})
}

func TestARankByPriceIsNoScore(t *testing.T) {
	pool := []model.Model{madeup.Model("local", "private", 9, 9, 64_000), madeup.Model("cloud", "new", 1, 1, 64_000)}
	x, err := New(routertest.New(t, pool), Config{})
	if err != nil {
		t.Fatal(err)
	}
	testkit.Equal(t, "local/private", x.Kept(new(under("local/private"))))
}

func TestAHoldOutranksAllElse(t *testing.T) {
	held := Terms{Hold: "local/private:low"}
	checkLaunches(t, []launch{
		{name: "the tier", agent: "oracle", terms: held, want: "local/private:low"},
		{name: "the policy", agent: "scout", policy: scoutOnMid, terms: held, want: "local/private:low"},
		{
			name: "the filter", agent: "scout", terms: held,
			config: `"modelFilter": {"exclude": ["local"]}`, want: "local/private:low",
		},
		{
			name: "the parent", agent: "scout", want: "orbit/big:medium",
			terms: Terms{Hold: "orbit/big", Parent: Parent{Model: "local/private"}},
		},
		{
			name: "but for the level", agent: "scout", terms: Terms{Hold: held.Hold, Level: model.High},
			want: "local/private:high",
		},
		{name: "unknown", agent: "scout", terms: Terms{Hold: "local/privat"}, refusal: `did you mean "local/private"`},
		{
			name: "outside the scope", agent: "scout", refusal: "local/private, is outside",
			terms: Terms{Hold: held.Hold, Scope: []string{"acme/mid"}},
		},
	})
}

func TestOnlyARefusalLeadsAChildToADearerModel(t *testing.T) {
	x, err := New(routertest.MadeUp(t), Config{})
	testkit.Check(t, err)
	for reason, want := range map[string]string{"rate limit (429)": "acme/small", "refused (404)": "orbit/big"} {
		need := routertest.Cooling("acme/small")
		need.Cooldowns[0].Reason = reason
		d, err := x.Decide(&Agent{Name: "scout"}, need)
		testkit.Check(t, err)
		testkit.Equal(t, want, d.Key)
		testkit.Equal(t, want != "acme/small", d.Detour != "")
	}
}
