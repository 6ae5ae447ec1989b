package eval

import (
	"cmp"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A Figure is a number that may be unknown, which is NaN here and null in JSON.
type Figure float64

// Unknown is the figure that could not be found.
var Unknown = Figure(math.NaN())

// Known reports whether the figure is a number.
func (f Figure) Known() bool { return !math.IsNaN(float64(f)) && !math.IsInf(float64(f), 0) }

// MarshalJSON writes null for an unknown figure.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Known() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// An Interval is the low and high end of a 95% interval.
type Interval [2]Figure

// A Spot is a place on the cost-quality plane.
type Spot struct {
	Cost    float64 `json:"cost"`
	Quality float64 `json:"quality"`
}

// A Hull is the cheapest mixes of some fixed points, from the cheapest point to the best.
type Hull []Spot

// Sums of the same requests in another order differ by about this much.
const rounding = 1e-9

func hullOf(spots []Spot) Hull {
	slices.SortFunc(spots, func(a, b Spot) int { return cmp.Or(cmp.Compare(a.Cost, b.Cost), cmp.Compare(b.Quality, a.Quality)) })
	var hull Hull
	for _, spot := range spots {
		if len(hull) > 0 && spot.Quality <= hull[len(hull)-1].Quality {
			continue
		}
		for n := len(hull); n >= 2 && mixCost(hull[n-2], spot, hull[n-1].Quality) <= hull[n-1].Cost; n-- {
			hull = hull[:n-1]
		}
		hull = append(hull, spot)
	}
	return hull
}

func mixCost(weaker, stronger Spot, quality float64) float64 {
	return weaker.Cost + (stronger.Cost-weaker.Cost)*(quality-weaker.Quality)/(stronger.Quality-weaker.Quality)
}

// Overpay returns a spot's cost over that of the cheapest mix with at least its
// quality. It is unknown where no mix is as good.
func (h Hull) Overpay(spot Spot) Figure {
	for i, corner := range h {
		switch {
		case spot.Quality > corner.Quality+rounding || math.IsNaN(spot.Quality):
		case i == 0:
			return Figure(spot.Cost / corner.Cost)
		default:
			return Figure(spot.Cost / mixCost(h[i-1], corner, spot.Quality))
		}
	}
	return Unknown
}

// A Policy is one row of a report.
type Policy struct {
	Name    string `json:"name"`
	Cost    Figure `json:"cost"`
	Quality Figure `json:"quality"`
	Overpay Figure `json:"overpay"`

	CostInterval    Interval `json:"costInterval"`
	QualityInterval Interval `json:"qualityInterval"`
	OverpayInterval Interval `json:"overpayInterval"`
	// Fixed marks the policies that overpay is measured against.
	Fixed bool `json:"-"`
}

// A Verdict compares a policy with the cheapest mix of fixed points.
type Verdict string

// The verdicts.
const (
	Pays        Verdict = "pays"
	DoesNotPay  Verdict = "does-not-pay"
	InsideNoise Verdict = "inside-noise"
	NoBaseline  Verdict = "unknown"
)

// Verdict says whether the policy's overpay differs from 1 by more than the noise.
func (p Policy) Verdict() Verdict {
	switch {
	case !p.Overpay.Known():
		return NoBaseline
	case p.OverpayInterval[1] < 1-rounding:
		return Pays
	case p.OverpayInterval[0] > 1+rounding:
		return DoesNotPay
	}
	return InsideNoise
}

// A contender is a policy's results in each unit of resampling: a session, or a task.
type contender struct {
	name  string
	fixed bool
	*tally
	// meanCost reports cost for each rated unit rather than in total.
	meanCost bool
}

// Above this share of requests with no score, a mean quality would mislead.
const mostUnrated = 0.1

func (c *contender) spot(weights []float64) Spot {
	rated := floats.Dot(weights, c.rated)
	spot := Spot{floats.Dot(weights, c.cost), floats.Dot(weights, c.quality) / rated}
	if c.meanCost {
		spot.Cost /= rated
	}
	return spot
}

const resamples = 1000

// A sampler draws the same resamples of some units every time it is asked.
type sampler struct{ units int }

// each calls visit with how often each unit was drawn, once for each resample.
// One unit gives no resamples, and so no intervals.
func (s sampler) each(visit func(weights []float64)) {
	if s.units < 2 {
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
	known := slices.DeleteFunc(samples, func(sample float64) bool { return !Figure(sample).Known() })
	if len(known) < resamples/2 {
		return Interval{Unknown, Unknown}
	}
	slices.Sort(known)
	return Interval{Figure(stat.Quantile(0.025, stat.Empirical, known, nil)), Figure(stat.Quantile(0.975, stat.Empirical, known, nil))}
}

// compare gives each contender its figures and intervals. Every resample is
// shared by all of them and has its own hull, so the comparison is paired.
func compare(contenders []contender) ([]Policy, Hull) {
	spots := make([]Spot, len(contenders))
	measure := func(weights []float64) Hull {
		var fixed []Spot
		for i := range contenders {
			c := &contenders[i]
			if spots[i] = c.spot(weights); c.fixed && c.unpriced == 0 && !math.IsNaN(spots[i].Quality) {
				fixed = append(fixed, spots[i])
			}
		}
		return hullOf(fixed)
	}
	draws := sampler{len(contenders[0].cost)}
	samples := make([][3][]float64, len(contenders))
	draws.each(func(weights []float64) {
		hull := measure(weights)
		for i, spot := range spots {
			for figure, value := range [3]float64{spot.Cost, spot.Quality, float64(hull.Overpay(spot))} {
				samples[i][figure] = append(samples[i][figure], value)
			}
		}
	})

	hull := measure(draws.whole())
	policies := make([]Policy, len(contenders))
	for i, c := range contenders {
		policy := Policy{
			Name: c.name, Fixed: c.fixed, Cost: Figure(spots[i].Cost), Quality: Figure(spots[i].Quality), Overpay: hull.Overpay(spots[i]),
			CostInterval: intervalOf(samples[i][0]), QualityInterval: intervalOf(samples[i][1]), OverpayInterval: intervalOf(samples[i][2]),
		}
		unrated := float64(c.unrated) / (float64(c.unrated) + floats.Sum(c.rated))
		if unrated > mostUnrated {
			policy.Quality, policy.QualityInterval = Unknown, Interval{Unknown, Unknown}
		}
		if c.unpriced > 0 && policy.Cost == 0 {
			policy.Cost, policy.CostInterval = Unknown, Interval{Unknown, Unknown}
		}
		if unrated > mostUnrated || c.unpriced > 0 {
			policy.Overpay, policy.OverpayInterval = Unknown, Interval{Unknown, Unknown}
		}
		policies[i] = policy
	}
	return policies, hull
}
