package tune

import (
	"cmp"
	"math"
	"slices"

	"pi-auto/eval/stats"
)

const (
	mostFolds = 10
	// The best of thousands of candidates beats a fixed model by this much by luck alone.
	fixedAllowance = 0.02
)

// A scoreboard holds every candidate's results in every fold.
type scoreboard struct {
	// foldOf gives each session's fold.
	foldOf []int
	// requests, and each candidate's cost and summed quality, are by fold.
	requests []float64
	results  [][]stats.Spot
	// fixed indexes the candidates that are one fixed point each, weakest first.
	fixed []int
}

// newScoreboard deals the sessions into folds of about equal weight.
func newScoreboard(requestsBySession []float64, candidates int) *scoreboard {
	folds := min(mostFolds, len(requestsBySession))
	b := &scoreboard{
		foldOf:   make([]int, len(requestsBySession)),
		requests: make([]float64, folds),
		results:  make([][]stats.Spot, candidates),
	}
	order := make([]int, len(requestsBySession))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, c int) int { return cmp.Compare(requestsBySession[c], requestsBySession[a]) })
	for rank, session := range order {
		b.foldOf[session] = rank % folds
		b.requests[rank%folds] += requestsBySession[session]
	}
	return b
}

// record enters a candidate. One that uses a model with no known price is left out.
func (b *scoreboard) record(candidate int, t *stats.Tally, requests []float64) {
	if t.Unpriced > 0 {
		return
	}
	b.results[candidate] = make([]stats.Spot, len(b.requests))
	for session, fold := range b.foldOf {
		b.results[candidate][fold].Cost += t.Cost[session]
		b.results[candidate][fold].Quality += t.Quality[session] * requests[session] / max(t.Rated[session], 1)
	}
}

const noFold = -1

// without returns a candidate's cost and mean quality in all folds but one.
func (b *scoreboard) without(candidate, heldOut int) stats.Spot {
	var total stats.Spot
	requests := 0.0
	for fold, result := range b.results[candidate] {
		if fold != heldOut {
			total.Cost, total.Quality, requests = total.Cost+result.Cost, total.Quality+result.Quality, requests+b.requests[fold]
		}
	}
	total.Quality /= requests
	return total
}

// cheapest returns the cheapest candidate that reaches quality outside the
// held-out fold, else the best one.
func (b *scoreboard) cheapest(quality float64, heldOut int) (candidate int, reached bool) {
	best := stats.Spot{Cost: math.Inf(1), Quality: math.Inf(-1)}
	for i := range b.results {
		if b.results[i] == nil {
			continue
		}
		spot := b.without(i, heldOut)
		switch reaches := spot.Quality >= quality-stats.Rounding; {
		case reaches && (!reached || spot.Cost < best.Cost*(1-stats.Rounding)), !reached && spot.Quality > best.Quality:
			candidate, best, reached = i, spot, reaches
		}
	}
	for _, fixed := range b.fixed {
		if spot := b.without(
			fixed,
			heldOut,
		); reached && spot.Quality >= quality-stats.Rounding &&
			spot.Cost <= best.Cost*(1+fixedAllowance) {
			return fixed, true
		}
	}
	return candidate, reached
}

// choices returns, for each fold, the candidate that the other folds choose.
func (b *scoreboard) choices(quality float64) []int {
	chosen := make([]int, len(b.requests))
	for fold := range chosen {
		chosen[fold], _ = b.cheapest(b.sameStandard(quality, fold), fold)
	}
	return chosen
}

// sameStandard restates a quality for the sessions outside a fold, at the same
// place between the two fixed points around it. Without one session of long
// turns every policy scores higher, and an unchanged bar would then test a
// weaker policy than the one that is proposed.
func (b *scoreboard) sameStandard(quality float64, heldOut int) float64 {
	if len(b.fixed) == 0 {
		return quality
	}
	at := func(rank, fold int) float64 { return b.without(b.fixed[rank], fold).Quality }
	above := 0
	for above < len(b.fixed)-1 && at(above, noFold) < quality {
		above++
	}
	if above == 0 || at(above, noFold) < quality {
		return quality + at(above, heldOut) - at(above, noFold)
	}
	place := (quality - at(above-1, noFold)) / (at(above, noFold) - at(above-1, noFold))
	return at(above-1, heldOut) + place*(at(above, heldOut)-at(above-1, heldOut))
}

// heldOut returns the result of using each fold's choice on that fold.
func (b *scoreboard) heldOut(chosen []int) stats.Spot {
	var total stats.Spot
	requests := 0.0
	for fold, candidate := range chosen {
		result := b.results[candidate][fold]
		total.Cost, total.Quality, requests = total.Cost+result.Cost, total.Quality+result.Quality, requests+b.requests[fold]
	}
	total.Quality /= requests
	return total
}
