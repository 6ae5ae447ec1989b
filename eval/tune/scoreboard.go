package tune

import (
	"math"

	"pi-auto/eval/stats"
)

// The best of hundreds of candidates beats a mix of fixed models by this much by luck alone.
const luck = 0.02

// A goal is what to choose a candidate for: the cheapest that reaches a quality or, if there is a most that it may
// cost, the best within that.
type goal struct{ leastQuality, mostCost float64 }

func (g goal) metBy(spot stats.Spot) bool {
	return spot.Quality >= g.leastQuality-stats.Rounding && (g.mostCost == 0 || spot.Cost <= g.mostCost)
}

// prefers reports whether a is nearer to the goal than b. Of equals it prefers neither.
func (g goal) prefers(a, b stats.Spot) bool {
	cheaper, better := a.Cost < b.Cost*(1-stats.Rounding), a.Quality > b.Quality+stats.Rounding
	switch met := g.metBy(a); {
	case met != g.metBy(b):
		return met
	case met == (g.mostCost == 0):
		return cheaper
	}
	return better
}

// A scoreboard holds the cautious results of every candidate. The first is the config in force.
type scoreboard struct {
	*folds
	candidates []candidate
	results    []result
	// fixed are the results of the fixed policies, weakest first.
	fixed []result
	// eligible holds, for each held-out fold, the candidates that the other folds may choose.
	eligible map[int][]int
}

// choose returns the candidate that is nearest to a goal outside the held-out fold.
func (b *scoreboard) choose(g goal, heldOut int) (chosen int, met bool) {
	if b.eligible == nil {
		b.eligible = map[int][]int{}
	}
	if b.eligible[heldOut] == nil {
		b.eligible[heldOut] = b.findEligible(heldOut)
	}
	best := stats.Spot{Cost: math.Inf(1), Quality: math.Inf(-1)}
	for _, i := range b.eligible[heldOut] {
		if spot := b.without(b.results[i], heldOut); g.prefers(spot, best) {
			chosen, best = i, spot
		}
	}
	return chosen, g.metBy(best)
}

// findEligible lets in a candidate that changes model only if it beats every mix of fixed models by more than luck
// would, and by two standard errors. Those come from leaving out each fold in turn, so a gain that rests on a few
// large sessions does not count.
func (b *scoreboard) findEligible(heldOut int) (eligible []int) {
	hulls := map[int]stats.Hull{}
	for fold := noFold; fold < len(b.byFold); fold++ {
		spots := make([]stats.Spot, len(b.fixed))
		for i, fixed := range b.fixed {
			spots[i] = b.without(fixed, heldOut, fold)
		}
		hulls[fold] = stats.HullOf(spots)
	}
	pays := func(r result) bool {
		var overpays []float64
		for fold := range b.byFold {
			if fold != heldOut {
				overpays = append(overpays, float64(hulls[fold].Overpay(b.without(r, heldOut, fold))))
			}
		}
		standardError := math.Sqrt(float64(len(overpays)-1) * stats.Variance(overpays))
		return float64(hulls[noFold].Overpay(b.without(r, heldOut))) < 1-max(luck, 2*standardError)
	}
	for i, r := range b.results {
		if r != nil && (i == 0 || b.candidates[i].steady || pays(r)) {
			eligible = append(eligible, i)
		}
	}
	return eligible
}

// choices returns, for each fold, the candidate that the other folds choose.
func (b *scoreboard) choices(g goal) []int {
	chosen := make([]int, len(b.byFold))
	for fold := range chosen {
		chosen[fold], _ = b.choose(b.restated(g, fold), fold)
	}
	return chosen
}

// restated is a goal as it stands for the sessions outside a fold. Without one session of long turns every policy
// costs less and scores higher, so the same figures would test another policy than the one that is proposed.
func (b *scoreboard) restated(g goal, heldOut int) goal {
	if g.leastQuality > 0 {
		g.leastQuality = b.samePlace(g.leastQuality, heldOut, func(spot stats.Spot) float64 { return spot.Quality })
	}
	if g.mostCost > 0 {
		logCost := func(spot stats.Spot) float64 { return math.Log(spot.Cost + stats.Rounding) }
		g.mostCost = math.Exp(b.samePlace(math.Log(g.mostCost), heldOut, logCost))
	}
	return g
}

// samePlace moves a figure as the two fixed policies around it move when a fold is held out.
func (b *scoreboard) samePlace(figure float64, heldOut int, of func(stats.Spot) float64) float64 {
	type mark struct{ whole, rest float64 }
	below, above := mark{whole: math.Inf(-1)}, mark{whole: math.Inf(1)}
	for _, fixed := range b.fixed {
		switch m := (mark{of(b.without(fixed, noFold)), of(b.without(fixed, heldOut))}); {
		case m.whole < figure && m.whole > below.whole:
			below = m
		case m.whole >= figure && m.whole < above.whole:
			above = m
		}
	}
	switch {
	case math.IsInf(below.whole, 0):
		return figure + above.rest - above.whole
	case math.IsInf(above.whole, 0):
		return figure + below.rest - below.whole
	}
	return below.rest + (figure-below.whole)/(above.whole-below.whole)*(above.rest-below.rest)
}

// heldOut returns the result of using each fold's choice on that fold.
func (b *scoreboard) heldOut(chosen []int) stats.Spot {
	mixed := make(result, len(chosen))
	for fold, candidate := range chosen {
		if result := b.results[candidate]; result != nil {
			mixed[fold] = result[fold]
		}
	}
	return b.without(mixed, noFold)
}
