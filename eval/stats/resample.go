package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"pi-auto/internal/figure"
)

const resamples = 1000

// FewestUnits is how many it takes to give an interval. Fewer all fall on one side by chance too often:
// two do so half of the time.
const FewestUnits = 5

// A sampler draws the same resamples of some units every time it is asked.
type sampler struct{ units int }

// each calls visit with how often each unit was drawn, once for each resample.
// Too few units give no resamples, and so no intervals.
func (s sampler) each(visit func(weights []float64)) {
	if s.units < FewestUnits {
		return
	}
	random := rand.New(rand.NewPCG(1, 1))
	weights := make([]float64, s.units)
	for range resamples {
		clear(weights)
		for range weights {
			weights[random.IntN(s.units)]++
		}
		visit(weights)
	}
}

func (s sampler) whole() []float64 { return slices.Repeat([]float64{1}, s.units) }

func intervalOf(samples []float64) Interval {
	known := slices.DeleteFunc(samples, func(sample float64) bool { return !figure.Figure(sample).Known() })
	if len(known) < resamples/2 {
		return Interval{figure.Unknown, figure.Unknown}
	}
	slices.Sort(known)
	quantile := func(share float64) figure.Figure {
		return figure.Figure(known[int(math.Ceil(share*float64(len(known))))-1])
	}
	return Interval{quantile(0.025), quantile(0.975)}
}

// Variance is that of a whole population. Gonum's would link its matrices, which slow the start of every command.
func Variance(values []float64) float64 {
	offsets := slices.Clone(values)
	floats.AddConst(-floats.Sum(values)/float64(len(values)), offsets)
	return floats.Dot(offsets, offsets) / float64(len(values))
}

// Saving returns the dollars that after saves over before, with their interval.
func Saving(before, after *Tally) (figure.Figure, Interval) {
	saved := floats.SubTo(make([]float64, len(before.Cost)), before.Cost, after.Cost)
	var samples []float64
	sampler{len(saved)}.each(func(weights []float64) { samples = append(samples, floats.Dot(weights, saved)) })
	return figure.Figure(floats.Sum(saved)), intervalOf(samples)
}
