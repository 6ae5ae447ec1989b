package router_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/funds"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

const week = 7 * 24 * time.Hour

// plan has one window of a week, with shares of its room used and of its time left.
func plan(provider string, used, timeLeft float64) funds.Plan {
	resets := madeup.Morning.Add(time.Duration(timeLeft * float64(week)))
	return funds.Plan{Provider: provider, Windows: []funds.Window{{Length: week, Used: used, ResetsAt: resets}}}
}

// threeAccounts sells the same strong model at one, two and card. Only one has a weak model as well.
func threeAccounts(t *testing.T, layers ...string) *router.Router {
	t.Helper()
	pool := []model.Model{
		madeup.Model("one", "weak", 0.5, 2.5, 200_000), madeup.Model("one", "strong", 2, 10, 200_000),
		madeup.Model("two", "strong", 2, 10, 200_000), madeup.Model("card", "strong", 1.9, 9.5, 200_000),
	}
	const rated = `{"capabilitySource": "ramp-v1",
		"modelOverrides": {"weak": {"intelligence": 66}, "strong": {"intelligence": 82}}}`
	return routertest.New(t, pool, append([]string{rated}, layers...)...)
}

func fundedTurn(plans ...funds.Plan) *router.Request {
	return &router.Request{Now: madeup.Morning, Funds: &funds.Funds{Plans: plans}}
}

func pickOf(t *testing.T, r *router.Router, request *router.Request) string {
	t.Helper()
	decision, err := r.Decide(request)
	testkit.Check(t, err)
	return decision.Key
}

func TestWorkGoesToPlansWithRoomThenDownOrToCash(t *testing.T) {
	const only = `{"modelFilter": {"exclude": [%q]}}`
	for name, test := range map[string]struct {
		plans         []funds.Plan
		without, want string
	}{
		"no plan":                  {nil, "x", "card/strong"},
		"a plan before cash":       {[]funds.Plan{plan("two", 0.3, 0.5)}, "x", "two/strong"},
		"the roomier plan":         {[]funds.Plan{plan("one", 0.4, 0.5), plan("two", 0.1, 0.5)}, "x", "two/strong"},
		"the roomier, reversed":    {[]funds.Plan{plan("one", 0.1, 0.5), plan("two", 0.4, 0.5)}, "x", "one/strong"},
		"another plan first":       {[]funds.Plan{plan("one", 0.9, 0.85), plan("two", 0.4, 0.6)}, "x", "two/strong"},
		"then cash":                {[]funds.Plan{plan("one", 0.9, 0.85)}, "x", "card/strong"},
		"a burst is not yet haste": {[]funds.Plan{plan("one", 0.1, 1)}, "x", "one/strong"},
		"near the reset":           {[]funds.Plan{plan("one", 0.9, 0.02)}, "x", "one/strong"},
		"after the reset":          {[]funds.Plan{plan("one", 1, -0.01)}, "x", "one/strong"},
		"spent":                    {[]funds.Plan{plan("one", 1, 0.02)}, "x", "card/strong"},
		"down the frontier":        {[]funds.Plan{plan("one", 0.5, 0.9), plan("two", 1, 0.5)}, "card", "one/weak"},
	} {
		t.Run(name, func(t *testing.T) {
			r := threeAccounts(t, fmt.Sprintf(only, test.without))
			testkit.Equal(t, test.want, pickOf(t, r, fundedTurn(test.plans...)))
		})
	}
}

// Opus is the workhorse by a hair over Sonnet, and a window's first requests always put it a little ahead of pace.
func TestTheFirstRequestsOfAWindowMoveNoNearTie(t *testing.T) {
	r := shop(t, "anthropic")
	testkit.Equal(t, "anthropic/claude-opus-5-6", pickOf(t, r, fundedTurn(plan("anthropic", 0.1, 1))))
	testkit.Equal(t, "anthropic/claude-sonnet-5-6", pickOf(t, r, fundedTurn(plan("anthropic", 0.2, 1))))
}

func TestPacingTakesNoWeakerModelThatALargeContextMakesDearer(t *testing.T) {
	for tokens, want := range map[int]string{20_000: "claude-haiku-5-5", 300_000: "claude-sonnet-5-6"} {
		request := fundedTurn(plan("anthropic", 0.6, 1))
		request.History.SetContextTokens(tokens)
		testkit.Equal(t, "anthropic/"+want, pickOf(t, shop(t, "anthropic"), request))
	}
}

func TestAPinIsObeyedOnAPlanThatIsAheadOfPace(t *testing.T) {
	request := fundedTurn(plan("orbit", 0.9, 0.9))
	request.Pin = "@ultra"
	testkit.Equal(t, "orbit/top", pickOf(t, routertest.MadeUp(t), request))
	request.Funds.Plans = []funds.Plan{plan("acme", 0, 1)}
	testkit.Equal(t, "orbit/top", pickOf(t, routertest.MadeUp(t), request))
}

func TestMoreRoomElsewhereIsNoReasonToLeaveAWarmCache(t *testing.T) {
	request := fundedTurn(plan("one", 0.4, 0.5), plan("two", 0, 0.5))
	request.History.AddResponse(difficulty.Content{}, 50_000, 400)
	cache := costs.Cache{Tokens: 50_000, At: request.Now.UnixMilli()}
	request.Previous = router.Previous{Model: "one/strong", Level: model.Medium, Cache: cache}
	testkit.Equal(t, "one/strong", pickOf(t, threeAccounts(t), request))
}

func TestALongTurnMovesWhenItsPlanOrBudgetRunsOut(t *testing.T) {
	r := threeAccounts(t)
	spent := []funds.Budget{{Period: funds.Day, Limit: 5, Spent: 5}}
	for want, test := range map[string]struct{ before, after funds.Funds }{
		"card/strong": {
			funds.Funds{Plans: []funds.Plan{plan("two", 0, 1)}},
			funds.Funds{Plans: []funds.Plan{plan("two", 1, 1)}},
		},
		"one/weak": {
			funds.Funds{Plans: []funds.Plan{plan("one", 0.9, 0.9)}},
			funds.Funds{Plans: []funds.Plan{plan("one", 0.9, 0.9)}, Budgets: spent},
		},
	} {
		first, err := r.Decide(&router.Request{Now: madeup.Morning, Funds: &test.before})
		testkit.Check(t, err)
		next, err := r.Decide(&router.Request{
			Now: madeup.Morning, Reason: router.Continuation, State: first.State, Funds: &test.after,
			Previous: router.Previous{Model: first.Key, Level: first.Level},
		})
		testkit.Check(t, err)
		testkit.Equal(t, []any{want, router.Paced}, []any{next.Key, next.Cause})
	}
}

func TestOnlyAModelWithNoPriceAtAllIsFree(t *testing.T) {
	for prices, cash := range map[[2]float64]bool{{0, 0}: false, {0, 1}: true, {1, 0}: true, {-1e6, -1e6}: true} {
		r := routertest.New(t, []model.Model{madeup.Model("card", "any", prices[0], prices[1], 0)})
		testkit.Equal(t, cash, new(router.Need).IsCash(r.Endpoints[0]))
	}
}

func TestOnceABudgetIsSpentNoDecisionIsCash(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		strategy := rapid.SampledFrom([]string{`{"strategy": "bands"}`, `{"strategy": "value"}`}).Draw(t, "strategy")
		r, some := routertest.New(t, pool, append(layers, strategy)...), rapid.SampledFrom(pool).Draw(t, "some")
		request := fundedTurn(plan("p0", rapid.Float64Range(0, 1.2).Draw(t, "used"), 0.5))
		request.Funds.Budgets = []funds.Budget{{Period: funds.Week, Limit: 10, Spent: 10}}
		reasons := []router.Reason{router.UserTurn, router.Continuation, router.Retry, router.Direct}
		request.Reason = rapid.SampledFrom(reasons).Draw(t, "reason")
		request.Pin = rapid.SampledFrom([]difficulty.Pin{"", "@ultra", "@low"}).Draw(t, "pin")
		request.Hold.Model = rapid.SampledFrom([]string{"", some.Key()}).Draw(t, "hold")
		request.State = router.State{Turn: 1, Model: some.Key()}
		request.Previous = router.Previous{Model: some.Key(), Cache: costs.Cache{Tokens: 1, At: request.Now.UnixMilli()}}
		decision, err := r.Decide(request)
		need := r.NeedOf(request)
		if stop := new(funds.Stop); err != nil && !errors.As(err, &stop) || err == nil && need.IsCash(decision.Endpoint) {
			t.Fatalf("decided %v, %v", decision, err)
		}
	})
}

func TestAPlanWithRoomChangesNoPickAmongItsOwnModels(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		strategy := rapid.SampledFrom([]string{`{"strategy": "bands"}`, `{"strategy": "value"}`}).Draw(t, "strategy")
		r := routertest.New(t, pool, append(layers, strategy, `{"modelFilter": {"include": ["p0"]}}`)...)
		request := fundedTurn(plan("p0", rapid.Float64Range(0, 0.1).Draw(t, "used"), 1))
		request.History.AddPrompt(difficulty.Content{}, rapid.IntRange(0, 3000).Draw(t, "prompt"))
		funded, _ := r.Decide(request)
		request.Funds = nil
		if plain, _ := r.Decide(request); funded.Point != plain.Point {
			t.Fatalf("%v with the plan, and %v without", funded, plain)
		}
	})
}

func TestASlipInAPlansNameIsPointedOut(t *testing.T) {
	r := routertest.MadeUp(t, `{"plans": {"orbti": true, "orbit": true, "zai": true, "claude-code": true}}`)
	testkit.Equal(t, []string{`plans: no provider is called "orbti"; did you mean "orbit"?`}, r.Warnings())
}
