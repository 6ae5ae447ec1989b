package eval

import (
	"math"

	"pi-auto/eval/stats"

	"gonum.org/v1/gonum/floats"
)

// A turnOption is one turn done on one fixed point.
type turnOption struct {
	cost, quality float64
	// coldStart is the extra cost when the turn before used another point.
	coldStart float64
}

// hindsight returns about the cheapest choice of one point for each turn that
// reaches a mean quality, knowing every turn's length and size. It puts a price
// on quality, finds the best path through the turns at that price, and
// searches for the lowest price that is enough.
func (p *Replay) hindsight(baselines []baseline, quality float64) *Picks {
	options := make([][]turnOption, len(baselines))
	for b := range baselines {
		options[b] = baselines[b].turns
	}

	path := newPathFinder(len(p.turns), len(baselines))
	low, high := math.Log(1e-9), math.Log(1e3)
	for range 24 {
		middle := (low + high) / 2
		if path.find(p.turns, options, math.Exp(middle)) >= (quality-stats.Rounding)*float64(p.totals.Requests) {
			high = middle
		} else {
			low = middle
		}
	}
	path.find(p.turns, options, math.Exp(high))

	n := p.newPicks()
	for i := range p.steps {
		n.set(i, baselines[path.chosen[p.steps[i].turn]].picks.at(i).Route)
	}
	return n
}

// priceByTurn is price, with the option that the picks give for each turn.
func (p *Replay) priceByTurn(n *Picks) (price, []turnOption) {
	options := make([]turnOption, len(p.turns))
	started := make([]bool, len(p.turns))
	whole := p.price(n, func(s *step, route *picked, use cacheUse, cost float64) {
		option := &options[s.turn]
		if option.cost += cost; !started[s.turn] {
			use.hit = 0
			started[s.turn], option.coldStart = true, p.cost(s, route, use)-cost
		}
	})
	mixes, _ := p.mixes(n, p.usual)
	for i := range options {
		options[i].quality = mixes[i].quality(usualRecovery, false)
	}
	return whole, options
}

// A pathFinder is the Viterbi algorithm over turns and points.
type pathFinder struct {
	chosen []int
	// from holds, for each turn and point, the point of the turn before.
	from  []uint16
	total []float64
}

func newPathFinder(turns, points int) *pathFinder {
	return &pathFinder{make([]int, turns), make([]uint16, turns*points), make([]float64, points)}
}

// find minimises cost less price times quality, and returns the quality reached.
func (f *pathFinder) find(turns []turn, options [][]turnOption, price float64) (quality float64) {
	points := len(options)
	clear(f.total)
	for t := range turns {
		best := floats.MinIdx(f.total)
		least := f.total[best]
		for point := range points {
			option := &options[point][t]
			// A session's first turn starts cold anyway, so its coldStart is 0.
			f.from[t*points+point] = uint16(point)
			if switched := least + option.coldStart; switched < f.total[point] {
				f.total[point], f.from[t*points+point] = switched, uint16(best)
			}
			f.total[point] += option.cost - price*option.quality
		}
	}
	point := floats.MinIdx(f.total)
	for t := len(turns) - 1; t >= 0; t-- {
		f.chosen[t] = point
		quality += options[point][t].quality
		point = int(f.from[t*points+point])
	}
	return quality
}
