package eval

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"pi-auto/eval/stats"
	"pi-auto/internal/parallel"
	"pi-auto/model"
	"pi-auto/router"
)

// A baseline is the policy of always using one point.
type baseline struct {
	route router.Route
	picks *Picks
	// It is priced once, for every estimate of quality and for hindsight.
	price price
	turns []turnOption
}

func (b baseline) name() string { return "fixed:" + b.route.String() }

// FrontierPoints returns the points that are on the frontier at any hour, weakest first.
func (p *Replay) FrontierPoints() []*router.Point {
	var points []*router.Point
	for hour := range 24 {
		for _, point := range p.router.Frontier(time.Time{}.Add(time.Duration(hour) * time.Hour)) {
			if !slices.Contains(points, point) {
				points = append(points, point)
			}
		}
	}
	slices.SortStableFunc(points, func(a, b *router.Point) int { return cmp.Compare(a.Quality, b.Quality) })
	return points
}

func (p *Replay) runBaselines() error {
	points := p.FrontierPoints()
	p.baselines = make([]baseline, len(points))
	failures := make([]error, len(points))
	parallel.Each(len(points), func(d *decider, i int) {
		d.ignoreUser = true
		fixed := &p.baselines[i]
		fixed.route, fixed.picks = points[i].Route(model.NoLevel), p.newPicks()
		only := Always(p.router.WithRules(fixedRules(points[i])))
		if failures[i] = p.decide(d, only, fixed.picks, nil); failures[i] == nil {
			fixed.price, fixed.turns = p.priceByTurn(fixed.picks)
		}
	})
	return errors.Join(failures...)
}

func (p *Replay) fixedContenders(e *estimator) []stats.Contender {
	contenders := make([]stats.Contender, len(p.baselines))
	parallel.Each(len(contenders), func(_ *struct{}, i int) {
		fixed := &p.baselines[i]
		contenders[i] = stats.Contender{Name: fixed.name(), Fixed: true, Tally: p.rate(fixed.picks, fixed.price, e)}
	})
	return contenders
}

// shuffled deals a plan's routes out to the turns at random, so that each gets
// about the share of requests that it had.
func (p *Replay) shuffled(original *Picks) *Picks {
	owed := make([]int, len(original.routes))
	for i := range p.steps {
		if p.steps[i].counts {
			owed[original.numberAt[i]]++
		}
	}
	dealt := make([]router.Route, len(p.turns))
	next := 0
	for _, t := range rand.New(rand.NewPCG(2, 2)).Perm(len(p.turns)) {
		requests := int(p.turns[t].counted)
		for next < len(owed)-1 && 2*owed[next] <= requests {
			owed[next+1] += owed[next]
			next++
		}
		dealt[t] = original.routes[next].Route
		owed[next] -= requests
	}
	n := p.newPicks()
	for i := range p.steps {
		route := dealt[p.steps[i].turn]
		need := p.router.NeedOf(
			&router.Request{History: p.steps[i].Before.History, Previous: router.Previous{Model: route.Key}},
		)
		if !need.MetBy(route.Endpoint) {
			route = original.at(i).Route
		}
		n.set(i, route)
	}
	return n
}

// FixedTallies returns the tally of each fixed policy, weakest first.
func (p *Replay) FixedTallies() (tallies []*stats.Tally) {
	for _, fixed := range p.fixedContenders(p.cautious) {
		tallies = append(tallies, fixed.Tally)
	}
	return tallies
}
