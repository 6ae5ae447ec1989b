package eval

import (
	"slices"

	"pi-auto/costs"
	"pi-auto/router"
)

// A plan is a policy's route for every step. Routes are numbered, because a
// report holds a plan for each of many policies.
type plan struct {
	routes []planned
	picks  []uint16
	latest int
}

type planned struct {
	router.Route
	// cache is the number of the first route that shares this one's cache.
	cache int
}

func (p *Replay) newPlan() *plan { return &plan{picks: make([]uint16, len(p.steps))} }

func (n *plan) at(step int) *planned { return &n.routes[n.picks[step]] }

func (n *plan) set(step int, route router.Route) {
	if n.latest >= len(n.routes) || n.routes[n.latest].Route != route {
		n.latest = slices.IndexFunc(n.routes, func(known planned) bool { return known.Route == route })
	}
	if n.latest < 0 {
		n.latest = len(n.routes)
		n.routes = append(n.routes, planned{Route: route})
		n.routes[n.latest].cache = slices.IndexFunc(n.routes, func(known planned) bool { return route.SharesCache(known.Key, known.Level) })
	}
	n.picks[step] = uint16(n.latest)
}

// walk visits every request with the tokens that its route is expected to find cached.
func (p *Replay) walk(n *plan, visit func(step int, route *planned, expectedHit int)) {
	caches := make([]costs.Cache, len(n.routes))
	for _, session := range p.sessions {
		clear(caches)
		for i := session.first; i < session.end; i++ {
			if s, route := &p.steps[i], n.at(i); s.Usage.Prompt() > 0 {
				cache := &caches[route.cache]
				visit(i, route, cache.Hit(s.Usage.Prompt(), s.Time, route.CacheLifetime))
				*cache = costs.Cache{Tokens: s.Usage.Prompt(), At: s.Time}
			}
		}
	}
}

// cost prices one request on a route.
func (p *Replay) cost(s *step, route router.Route, expectedHit int) float64 {
	hit := int(float64(expectedHit)*s.hitShare + 0.5)
	listed := route.Prices.Request(costs.Cached(s.Usage.Prompt(), hit, s.Usage.Output))
	return listed * p.router.Appetite(route) / s.recordedAppetite * route.Factor(p.clock(s))
}

// A tally is a plan's dollars and summed quality in each session.
type tally struct {
	cost, quality []float64
	// unpriced and unrated count the requests whose route has no price or no score.
	unpriced, unrated int
	// rated is how many requests each session's quality is summed over.
	rated []float64
}

func (p *Replay) tally(n *plan, hardness []float64) *tally {
	sessions := len(p.sessions)
	t := &tally{cost: make([]float64, sessions), quality: make([]float64, sessions), rated: make([]float64, sessions)}
	p.walk(n, func(i int, route *planned, hit int) {
		s := &p.steps[i]
		if !s.counts {
			return
		}
		t.cost[s.session] += p.cost(s, route.Route, hit)
		if !route.Priced {
			t.unpriced++
		}
		if route.Rated() {
			t.quality[s.session] += estimate(route.Quality, hardness[s.turn])
			t.rated[s.session]++
		} else {
			t.unrated++
		}
	})
	return t
}
