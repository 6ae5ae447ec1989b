// Package stats compares policies, and knows nothing of where their results came from.
//
// A policy's results are tallied in units, such as sessions or tasks, and come to a Spot: a cost and a
// quality. The fixed policies, which always use one model, span a Hull: the cheapest way to reach each quality
// by mixing them. A policy's overpay is its cost over the hull's at the same quality, so below 1 routing pays.
// Intervals come from resampling whole units, and a Verdict says whether an overpay differs from 1 by more
// than that noise.
package stats

import (
	"math"
	"slices"

	"pi-auto/internal/figure"

	"gonum.org/v1/gonum/floats"
)

// An Interval is the low and high end of a 95% interval.
type Interval [2]figure.Figure

// A Policy is one row of a report.
type Policy struct {
	Name    string        `json:"name"`
	Cost    figure.Figure `json:"cost"`
	Quality figure.Figure `json:"quality"`
	Overpay figure.Figure `json:"overpay"`

	CostInterval    Interval `json:"costInterval"`
	QualityInterval Interval `json:"qualityInterval"`
	OverpayInterval Interval `json:"overpayInterval"`
	// Payment is nil where nothing was paid for, as in a set of outcomes.
	*Payment
	// Fixed marks the policies that overpay is measured against.
	Fixed bool `json:"-"`
}

// A Payment is how a policy's requests were paid for.
type Payment struct {
	// Cash is the dollars that no plan covered.
	Cash float64 `json:"cash"`
	// Refused counts the requests that a spent plan or budget left nothing to serve. The policy's cost and quality
	// include them, as if they had been made after the wait. Its cash does not.
	Refused int `json:"refused"`
}

// A Verdict compares a policy with the cheapest mix of fixed points.
type Verdict string

// The verdicts.
const (
	Pays       Verdict = "pays"
	DoesNotPay Verdict = "does-not-pay"
	// InsideNoise is a small gap that chance could explain.
	InsideNoise Verdict = "inside-noise"
	// Unproven is a large gap, either way, in units too few or too unlike each other to confirm it.
	Unproven   Verdict = "unproven"
	NoBaseline Verdict = "unknown"
)

// From this share of the baseline's cost on, a gap is too large to be called noise.
const largeGap = 0.1

// Verdict says whether the policy's overpay differs from 1 by more than the noise.
func (p Policy) Verdict() Verdict {
	switch {
	case !p.Overpay.Known():
		return NoBaseline
	case p.OverpayInterval[1] < 1-Rounding:
		return Pays
	case p.OverpayInterval[0] > 1+Rounding:
		return DoesNotPay
	case math.Abs(float64(p.Overpay)-1) >= largeGap:
		return Unproven
	}
	return InsideNoise
}

// A Tally is a policy's dollars and summed quality in each unit.
type Tally struct {
	Cost, Quality []float64
	// Rated is how many requests each unit's quality is summed over.
	Rated []float64
	// Unpriced and Unrated count the requests whose route has no price or no score.
	Unpriced, Unrated int
	Payment           *Payment
}

// NewTally returns an empty tally of that many units.
func NewTally(units int) *Tally {
	return &Tally{Cost: make([]float64, units), Quality: make([]float64, units), Rated: make([]float64, units)}
}

// A Contender is a policy's results in each unit of resampling: a session, or a task.
type Contender struct {
	Name  string
	Fixed bool
	*Tally
	// MeanCost reports cost for each rated unit rather than in total.
	MeanCost bool
}

// Above this share of requests with no score, a mean quality would mislead.
const mostUnrated = 0.1

func (c *Contender) spot(weights []float64) Spot {
	rated := floats.Dot(weights, c.Rated)
	spot := Spot{floats.Dot(weights, c.Cost), floats.Dot(weights, c.Quality) / rated}
	if c.MeanCost {
		spot.Cost /= rated
	}
	return spot
}

// Whole returns the contender's result over all its units.
func (c *Contender) Whole() Spot { return c.spot(sampler{len(c.Cost)}.whole()) }

// Compare gives each contender its figures and intervals. Every resample is
// shared by all of them and has its own hull, so the comparison is paired.
func Compare(contenders []Contender) ([]Policy, Hull) { return compare(contenders, len(contenders)) }

// Judge is Compare where only one contender's figures are wanted.
func Judge(own Contender, others []Contender) (Policy, Hull) {
	policies, hull := compare(append([]Contender{own}, others...), 1)
	return policies[0], hull
}

// compare returns the policies of the first few contenders.
func compare(contenders []Contender, wanted int) ([]Policy, Hull) {
	spots := make([]Spot, len(contenders))
	var fixed []Spot
	measure := func(weights []float64) Hull {
		fixed = fixed[:0]
		for i := range contenders {
			c := &contenders[i]
			if spots[i] = c.spot(weights); c.Fixed && c.Unpriced == 0 && !math.IsNaN(spots[i].Quality) {
				fixed = append(fixed, spots[i])
			}
		}
		return HullOf(fixed)
	}
	draws := sampler{len(contenders[0].Cost)}
	samples := make([][3][]float64, wanted)
	draws.each(func(weights []float64) {
		hull := measure(weights)
		for i, spot := range spots[:wanted] {
			for column, value := range [3]float64{spot.Cost, spot.Quality, float64(hull.Overpay(spot))} {
				samples[i][column] = append(samples[i][column], value)
			}
		}
	})

	hull := measure(draws.whole())
	policies := make([]Policy, wanted)
	for i, c := range contenders[:wanted] {
		policy := Policy{
			Name:            c.Name,
			Fixed:           c.Fixed,
			Payment:         c.Payment,
			Cost:            figure.Figure(spots[i].Cost),
			Quality:         figure.Figure(spots[i].Quality),
			Overpay:         hull.Overpay(spots[i]),
			CostInterval:    intervalOf(samples[i][0]),
			QualityInterval: intervalOf(samples[i][1]),
			OverpayInterval: intervalOf(samples[i][2]),
		}
		unrated := float64(c.Unrated) / (float64(c.Unrated) + floats.Sum(c.Rated))
		if unrated > mostUnrated {
			policy.Quality, policy.QualityInterval = figure.Unknown, Interval{figure.Unknown, figure.Unknown}
		}
		if c.Unpriced > 0 && policy.Cost == 0 {
			policy.Cost, policy.CostInterval = figure.Unknown, Interval{figure.Unknown, figure.Unknown}
		}
		if unrated > mostUnrated || c.Unpriced > 0 {
			policy.Overpay, policy.OverpayInterval = figure.Unknown, Interval{figure.Unknown, figure.Unknown}
		}
		policies[i] = policy
	}
	return policies, hull
}

// Find returns the policy of that name, and whether there is one.
func Find(policies []Policy, name string) (Policy, bool) {
	at := slices.IndexFunc(policies, func(policy Policy) bool { return policy.Name == name })
	if at < 0 {
		return Policy{}, false
	}
	return policies[at], true
}
