package tune

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"pi-auto/difficulty"
	"pi-auto/eval/stats"
	"pi-auto/frontier"
	"pi-auto/router"
)

// The number of candidates grows with this.
const mostRungs = 6

var (
	// Each reaches ultra on its own signals. A large context is left to the default: it says nothing of a turn's
	// length, and is where a stronger model costs the most.
	signalWeights = []difficulty.Weights{
		router.DefaultConfig().Weights, {LastUserLen: 1}, {LastUserLen: 3}, {LastUserLen: 0.7, ToolDensity: 0.3},
	}
	// How many times the worth of low that of ultra is.
	spreads   = []float64{4, 16, 64}
	handDowns = []*router.HandDown{
		nil, {To: frontier.Low, AfterRequests: 4}, {To: frontier.Medium, AfterRequests: 4},
	}
)

// A candidate is a set of rules to try.
type candidate struct {
	router.Rules
	// steady is set if it keeps to one point, as a fixed model does.
	steady bool
}

// candidates lists the config in force, then the steady ones, then the rest: the first wins a tie. The list depends
// on the pool alone. One shaped by the sessions would carry what it learnt into the held-out ones.
func candidates(r *router.Router, points []*router.Point) []candidate {
	inForce := r.Config.Rules
	plain := inForce
	plain.Strategy, plain.Escalation, plain.ContextCap, plain.HandDown = router.Value, nil, nil, nil

	list := []candidate{{Rules: inForce}}
	var varied []router.Rules
	for _, low := range rungs(r, points) {
		steady := plain
		steady.Weights, steady.Worth = difficulty.Weights{}, worthFrom(r, low, 1)
		list = append(list, candidate{steady, true})
		varied = append(varied, steady)
		for _, spread := range spreads {
			scored := plain
			scored.Worth = worthFrom(r, low, spread)
			for _, scored.Weights = range signalWeights {
				for _, scored.FollowUp = range []bool{inForce.FollowUp, !inForce.FollowUp} {
					varied = append(varied, scored)
				}
			}
		}
	}
	for _, handDown := range handDowns {
		for _, rules := range varied {
			if rules.HandDown = handDown; handDown != nil || rules.Weights != (difficulty.Weights{}) {
				list = append(list, candidate{Rules: rules})
			}
		}
	}
	for i := 1; i < len(list); i++ {
		list[i].ModeModels = outOfReach(inForce.ModeModels, list[i].Rules)
	}
	return list
}

// outOfReach returns the entries for the modes that only a pin can reach. The replay has nothing against those.
func outOfReach(named map[frontier.Mode]string, rules router.Rules) map[frontier.Mode]string {
	w := rules.Weights
	highest := difficulty.Bucket(min(1, w.ContextTokens+w.LastUserLen+w.ToolDensity))
	kept := maps.Clone(named)
	maps.DeleteFunc(kept, func(mode frontier.Mode, _ string) bool { return mode <= highest })
	return kept
}

// worthFrom rises evenly from low to spread times that. No mode falls below its worth in force where the spread
// asks for nothing, since retries and the classifier still reach those modes.
func worthFrom(r *router.Router, low, spread float64) map[frontier.Mode]float64 {
	worth := map[frontier.Mode]float64{frontier.Low: low}
	for _, mode := range frontier.Modes[1:] {
		if worth[mode] = rounded(low * math.Pow(spread, float64(mode)/float64(frontier.Ultra))); spread == 1 {
			worth[mode] = max(low, r.Worth(mode))
		}
	}
	return worth
}

// rungs returns a worth of low for each point that can be the workhorse, weakest first. It is the one in force
// where that will do, and otherwise far from both of the worths at which a neighbour would take over.
func rungs(r *router.Router, points []*router.Point) (worths []float64) {
	var spots []stats.Spot
	for _, point := range points {
		if point.Priced && point.Quality >= r.UsableQuality() {
			spots = append(spots, stats.Spot{Cost: point.Cost(time.Time{}), Quality: point.Quality})
		}
	}
	hull, inForce := stats.HullOf(spots), r.Worth(frontier.Low)
	bounds := []float64{0}
	for i := 1; i < len(hull); i++ {
		bounds = append(bounds, 100*(hull[i].Cost-hull[i-1].Cost)/(hull[i].Quality-hull[i-1].Quality))
	}
	for i, from := range bounds {
		to := math.Inf(1)
		if i+1 < len(bounds) {
			to = bounds[i+1]
		}
		switch {
		case from < inForce && inForce < to || len(bounds) == 1:
			worths = append(worths, inForce)
		case i == 0:
			worths = append(worths, rounded(to/2))
		case math.IsInf(to, 1):
			worths = append(worths, rounded(2*from))
		default:
			worths = append(worths, rounded(math.Sqrt(from*to)))
		}
	}
	return thinned(slices.Compact(worths), inForce)
}

// thinned drops the worths that are nearest to the one before, until few enough are left. It keeps the ends.
func thinned(worths []float64, kept float64) []float64 {
	for len(worths) > mostRungs {
		nearest, least := 0, math.Inf(1)
		for i := 1; i < len(worths)-1; i++ {
			if ratio := worths[i] / worths[i-1]; worths[i] != kept && (nearest == 0 || ratio < least) {
				nearest, least = i, ratio
			}
		}
		worths = slices.Delete(worths, nearest, nearest+1)
	}
	return worths
}

// rounded keeps two digits, for a config that people read.
func rounded(worth float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(worth, 'g', 2, 64), 64)
	return short
}
