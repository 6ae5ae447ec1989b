package router_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pi-auto/classifier"
	"pi-auto/difficulty"
	"pi-auto/internal/testkit"
	"pi-auto/router"
	"pi-auto/router/quota"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func drawRequest(t *rapid.T) router.Request {
	request := router.Request{Now: madeup.Morning}
	request.History.AddPrompt(
		difficulty.Content{Images: rapid.IntRange(0, 1).Draw(t, "images")},
		rapid.IntRange(0, 1500).Draw(t, "length"),
	)
	request.History.SetContextTokens(1000 * rapid.IntRange(0, 400).Draw(t, "context"))
	if cooling := rapid.IntRange(0, 5).Draw(t, "cooling"); cooling < 3 {
		request.Cooldowns = quota.Cooldowns{{Target: fmt.Sprint("p", cooling), Until: madeup.Morning.AddDate(0, 0, 1)}}
	}
	return request
}

func mustDecide(t *rapid.T, r *router.Router, request router.Request) router.Decision {
	decision, err := r.Decide(&request)
	if err != nil {
		t.Fatal(err)
	}
	return decision
}

func TestNoFrontierPointIsDominated(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		r, now := routertest.New(t, pool, layers...), madeup.Morning
		front := r.Frontier(now)
		if len(front) == 0 {
			t.Fatal("the frontier is empty")
		}
		for _, point := range front {
			for _, other := range r.Points {
				if other.Quality >= point.Quality && other.Cost(now) <= point.Cost(now) &&
					(other.Quality > point.Quality || other.Cost(now) < point.Cost(now)) {
					t.Fatalf("%s beats %s", other.Key, point.Key)
				}
			}
		}
	})
}

func TestThePoolsOrderNeverChangesAPick(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		request := drawRequest(t)
		first := mustDecide(t, routertest.New(t, pool, layers...), request)
		second := mustDecide(t, routertest.New(t, rapid.Permutation(pool).Draw(t, "order"), layers...), request)
		if first.String() != second.String() {
			t.Fatalf("%s, then %s", first.Route, second.Route)
		}
	})
}

func TestQualityNeverFallsAsTheScoreRises(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		r, request, least := routertest.New(t, pool, layers...), drawRequest(t), 0.0
		for score := 0.0; score <= 1; score += 0.01 {
			request.Grade = &classifier.Grade{Mode: difficulty.Bucket(score), Score: score}
			quality := mustDecide(t, r, request).Quality
			if quality < least {
				t.Fatalf("at %.2f quality falls from %v to %v", score, least, quality)
			}
			least = quality
		}
	})
}

func TestADearerModelNeverJoinsTheFrontier(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		key := pool[0].Key()
		onFrontier := func(coef float64) bool {
			r := routertest.New(t, pool, append(layers, fmt.Sprintf(`{"modelOverrides": {%q: {"costCoef": %g}}}`, key, coef))...)
			return slices.ContainsFunc(r.Frontier(madeup.Morning), func(point *router.Point) bool { return point.Key == key })
		}
		if !onFrontier(1) && onFrontier(rapid.Float64Range(1, 20).Draw(t, "coef")) {
			t.Fatalf("%s joined", key)
		}
	})
}

func TestAFilteredModelIsNeverPicked(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pool, layers := routertest.DrawPool(t)
		barred := pool[0]
		pool = append(pool, madeup.Model("other", "allowed", 5, 20, 32_000))
		r := routertest.New(
			t,
			pool,
			append(layers, fmt.Sprintf(`{"modelFilter": {"exclude": [%q]}, "modelOverrides": {"allowed": {"intelligence": 40}},
			"modeModels": {"low": %[2]q, "high": %[2]q}, "classifierModel": %[2]q,
			"escalation": {"afterRequests": 1, "mode": "high"}}`, barred.Provider, barred.Key()))...)
		request := drawRequest(t)
		request.Previous.Model = barred.Key()
		request.Previous.Cache.Tokens, request.Previous.Cache.At = 50_000, request.Now.UnixMilli()
		request.State = router.State{Version: 1, Turn: 1, Model: barred.Key()}
		for range 6 {
			request.Reason = router.Reason(rapid.IntRange(0, 3).Draw(t, "reason"))
			decision := mustDecide(t, r, request)
			routes := append(r.FallbacksOf(&request, decision), decision.Route)
			if grader, asked := r.ClassifierFor(&request, decision); asked {
				routes = append(routes, grader)
			}
			for _, route := range routes {
				if route.Model.Provider == barred.Provider {
					t.Fatalf("%s was picked", route)
				}
			}
			request.State = decision.State
			request.History.Turn.Requests++
		}
	})
}
