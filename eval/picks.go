package eval

import (
	"slices"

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
	// asRecorded is set if caches are kept as they really were, and not as the agent would keep them now.
	asRecorded bool
}

type picked struct {
	router.Route
	// cache is the same number for routes that share a cache.
	cache            int
	cacheless, bills bool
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
	cacheless := slices.Contains(n.cacheless, route.Model.Provider)
	n.routes = append(n.routes, picked{route, n.caches[key], cacheless, route.Bills()})
	return len(n.routes) - 1
}

// Tally adds up the cost and the estimated quality of some picks in each session.
func (p *Replay) Tally(n *Picks) *stats.Tally { return p.tally(n, p.usual) }

// CautiousTally is Tally with less credit for a turn that changes model.
func (p *Replay) CautiousTally(n *Picks) *stats.Tally { return p.tally(n, p.cautious) }

func (p *Replay) tally(n *Picks, e *estimator) *stats.Tally { return p.rate(n, p.price(n, nil), e) }

// A price is the part of a tally that no estimate of quality changes.
type price struct {
	bySession []float64
	cash      float64
	unpriced  int
}

// price adds up what some picks cost. each, if set, sees every request that counts.
func (p *Replay) price(n *Picks, each func(s *step, route *picked, use cacheUse, cost float64)) price {
	sum := price{bySession: make([]float64, p.sessions)}
	p.walk(n, func(i int, route *picked, use cacheUse) {
		s := &p.steps[i]
		if !s.counts {
			return
		}
		cost := p.cost(s, route, use)
		if sum.bySession[s.session] += cost; route.bills {
			sum.cash += cost
		}
		if !route.Priced {
			sum.unpriced++
		}
		if each != nil {
			each(s, route, use, cost)
		}
	})
	return sum
}

// mixes returns what some picks put into each turn, and how many requests they gave a route with no score.
func (p *Replay) mixes(n *Picks, e *estimator) (mixes []mix, unrated int) {
	mixes = make([]mix, len(p.turns))
	for i := range p.steps {
		switch s, route := &p.steps[i], n.at(i); {
		case !s.counts:
		case route.Rated():
			mixes[s.turn].add(route.Point, e.hardness[s.turn])
		default:
			unrated++
		}
	}
	return mixes, unrated
}

// rate makes a tally of picks that have been priced.
func (p *Replay) rate(n *Picks, priced price, e *estimator) *stats.Tally {
	mixes, unrated := p.mixes(n, e)
	t := stats.NewTally(p.sessions)
	copy(t.Cost, priced.bySession)
	t.Unpriced, t.Unrated = priced.unpriced, unrated
	for i := range mixes {
		session := p.turns[i].session
		t.Quality[session] += mixes[i].quality(e.recovery, n.handedDown[i])
		t.Rated[session] += mixes[i].requests
	}
	switch {
	case e != p.usual: // another estimate of quality changes no payment
	case p.timeline == nil:
		t.Payment = &stats.Payment{Cash: priced.cash}
	default:
		t.Payment, _ = p.pay(n, nil) // only a pick can fail
	}
	return t
}
