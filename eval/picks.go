package eval

import (
	"slices"

	"pi-auto/costs"
	"pi-auto/eval/stats"
	"pi-auto/model"
	"pi-auto/router"
)

// Picks are a policy's route for every step. Routes are numbered, because a
// report holds picks for each of many policies.
type Picks struct {
	routes   []picked
	numberAt []uint32
	// handedDown is by turn. It is set only where that was the plan: any other move down earns no extra credit.
	handedDown []bool
	latest     int
	// A recording can name any number of models, so neither is found by a search.
	numbers map[router.Route]int
	caches  map[cacheKey]int
	// cacheless is the replay's list.
	cacheless []string
}

type picked struct {
	router.Route
	// cache is the same number for routes that share a cache.
	cache     int
	cacheless bool
}

// A cacheKey has no level where a change of level keeps the cache.
type cacheKey struct {
	model string
	level model.Level
}

func (p *Replay) newPicks() *Picks {
	return &Picks{numberAt: make([]uint32, len(p.steps)), handedDown: make([]bool, len(p.turns)),
		numbers: map[router.Route]int{}, caches: map[cacheKey]int{}, cacheless: p.cacheless}
}

// reset readies the picks for another policy.
func (n *Picks) reset() {
	n.routes = n.routes[:0]
	clear(n.handedDown)
	clear(n.numbers)
	clear(n.caches)
}

func (n *Picks) at(step int) *picked { return &n.routes[n.numberAt[step]] }

func (n *Picks) set(step int, route router.Route) {
	if n.latest >= len(n.routes) || n.routes[n.latest].Route != route {
		n.latest = n.numberOf(route)
	}
	n.numberAt[step] = uint32(n.latest)
}

func (n *Picks) numberOf(route router.Route) int {
	if number, known := n.numbers[route]; known {
		return number
	}
	key := cacheKey{route.Key, route.Level}
	if route.Model.Compat.SupportsMidConvoEffort {
		key.level = model.NoLevel
	}
	if _, known := n.caches[key]; !known {
		n.caches[key] = len(n.caches)
	}
	n.numbers[route] = len(n.routes)
	n.routes = append(n.routes, picked{route, n.caches[key], slices.Contains(n.cacheless, route.Model.Provider)})
	return len(n.routes) - 1
}

// walk visits every request with the tokens that its route is expected to find cached.
func (p *Replay) walk(n *Picks, visit func(step int, route *picked, expectedHit int)) {
	caches := make([]costs.Cache, len(n.caches))
	// filledAt tells a cache of this log from an earlier one's, which saves clearing them all each time.
	filledAt := make([]int, len(n.caches))
	for _, log := range p.logs {
		for i := log.first; i < log.end; i++ {
			if s, route := &p.steps[i], n.at(i); s.Usage.Prompt() > 0 {
				cache := &caches[route.cache]
				if filledAt[route.cache] < log.first {
					*cache = costs.Cache{}
				}
				visit(i, route, cache.Hit(s.Usage.Prompt(), s.Time, route.Retention(s.LongCache).Lifetime))
				*cache, filledAt[route.cache] = costs.Cache{Tokens: s.Usage.Prompt(), At: s.Time}, i
			}
		}
	}
}

// cost prices one request on a route.
func (p *Replay) cost(s *step, route *picked, expectedHit int) float64 {
	hit := int(float64(expectedHit)*s.hitShare + 0.5)
	listed := route.Prices.Request(s.billed(route, costs.Cached(s.Usage.Prompt(), hit, s.Usage.Output)))
	return listed * p.router.Appetite(route.Route) / s.recordedAppetite * route.Factor(p.clock(s))
}

// Tally adds up the cost and the estimated quality of some picks in each session.
func (p *Replay) Tally(n *Picks) *stats.Tally { return p.tally(n, p.usual) }

// CautiousTally is Tally with less credit for a turn that changes model.
func (p *Replay) CautiousTally(n *Picks) *stats.Tally { return p.tally(n, p.cautious) }

func (p *Replay) tally(n *Picks, e *estimator) *stats.Tally {
	t := stats.NewTally(p.sessions)
	mixes := make([]mix, len(p.turns))
	p.walk(n, func(i int, route *picked, hit int) {
		s := &p.steps[i]
		if !s.counts {
			return
		}
		t.Cost[s.session] += p.cost(s, route, hit)
		if !route.Priced {
			t.Unpriced++
		}
		if route.Rated() {
			mixes[s.turn].add(route.Point, e.hardness[s.turn])
		} else {
			t.Unrated++
		}
	})
	for i := range mixes {
		session := p.turns[i].session
		t.Quality[session] += mixes[i].quality(e.recovery, n.handedDown[i])
		t.Rated[session] += mixes[i].requests
	}
	return t
}
