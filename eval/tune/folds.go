package tune

import (
	"cmp"
	"slices"

	"pi-auto/eval/stats"
)

const mostFolds = 10

// A result is one policy's cost and summed quality in each fold. It is nil if a price is unknown.
type result []stats.Spot

// folds deals sessions into groups of about equal weight.
type folds struct {
	// of gives each session's fold.
	of []int
	// bySession and byFold count requests.
	bySession, byFold []float64
}

func newFolds(requests []float64) *folds {
	f := &folds{of: make([]int, len(requests)), bySession: requests}
	f.byFold = make([]float64, min(mostFolds, len(requests)))
	order := make([]int, len(requests))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(requests[b], requests[a]) })
	for rank, session := range order {
		f.of[session] = rank % len(f.byFold)
		f.byFold[f.of[session]] += requests[session]
	}
	return f
}

func (f *folds) resultOf(t *stats.Tally) result {
	if t.Unpriced > 0 {
		return nil
	}
	r := make(result, len(f.byFold))
	for session, fold := range f.of {
		r[fold].Cost += t.Cost[session]
		r[fold].Quality += t.Quality[session] * f.bySession[session] / max(t.Rated[session], 1)
	}
	return r
}

const noFold = -1

// without returns the cost and the mean quality in all folds but some.
func (f *folds) without(r result, heldOut ...int) stats.Spot {
	var total stats.Spot
	requests := 0.0
	for fold, spot := range r {
		if !slices.Contains(heldOut, fold) {
			total.Cost, total.Quality = total.Cost+spot.Cost, total.Quality+spot.Quality
			requests += f.byFold[fold]
		}
	}
	total.Quality /= requests
	return total
}
