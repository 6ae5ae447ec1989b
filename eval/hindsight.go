package eval

import (
	"math"

	"pi-auto/eval/stats"
	"pi-auto/internal/parallel"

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
func (p *Replay) hindsight(baselines []baseline, hardness []float64, quality float64) *Picks {
	options := make([][]turnOption, len(baselines))
	parallel.Each(len(baselines), func(_ *struct{}, b int) { options[b] = p.turnOptions(baselines[b].picks, hardness) })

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

func (p *Replay) turnOptions(n *Picks, hardness []float64) []turnOption {
	options := make([]turnOption, len(p.turns))
	mixes := make([]mix, len(p.turns))
	started := make([]bool, len(p.turns))
	p.walk(n, func(i int, route *picked, use cacheUse) {
		s := &p.steps[i]
		if !s.counts {
			return
		}
		option, cost := &options[s.turn], p.cost(s, route, use)
		option.cost += cost
		mixes[s.turn].add(route.Point, hardness[s.turn])
		if !started[s.turn] {
			use.hit = 0
			started[s.turn], option.coldStart = true, p.cost(s, route, use)-cost
		}
	})
	for i := range options {
		options[i].quality = mixes[i].quality(usualRecovery, false)
	}
	return options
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
