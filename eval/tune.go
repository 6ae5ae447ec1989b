package eval

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"pi-auto/router"
)

// FewestSessions is the least that tuning can hold some out from.
const FewestSessions = 8

// TuneOptions are the terms of a search.
type TuneOptions struct {
	// MinQuality is the estimated quality to reach. 0 is that of the config in force.
	MinQuality float64
	// Progress, if set, is called from several goroutines as each of total candidates is done.
	Progress func(total int)
}

// An Finding is how a search ended.
type Finding string

// The outcomes. Only Proposed comes with changes.
const (
	Proposed       Finding = "proposed"
	TooFewSessions Finding = "too-few-sessions"
	OutOfReach     Finding = "out-of-reach"
	NothingToGain  Finding = "nothing-to-gain"
)

// A Tuning is what a search found.
type Tuning struct {
	Finding    Finding `json:"outcome"`
	MinQuality Figure  `json:"minQuality"`
	Candidates int     `json:"candidates"`
	Folds      int     `json:"folds"`
	// HeldOut is the policy "tuned": each session under the config that was chosen without it.
	HeldOut *Policy `json:"heldOut"`
	// Saving is the held-out dollars saved over the config in force.
	Saving         Figure    `json:"saving"`
	SavingInterval Interval  `json:"savingInterval"`
	Slopes         []AtSlope `json:"slopes"`
	// Curve is the held-out result for a range of least qualities.
	Curve   []CurvePoint `json:"curve"`
	Changes []Change     `json:"changes"`
	// Rules is the one proposed.
	Rules router.Rules `json:"-"`
}

// A CurvePoint is the held-out result of tuning for one least quality.
type CurvePoint struct {
	MinQuality float64 `json:"minQuality"`
	Spot
	Overpay Figure `json:"overpay"`
}

func (p *Replay) tune(options TuneOptions, inForce Policy, baselines []baseline) (*Tuning, error) {
	t := &Tuning{
		Finding: TooFewSessions, MinQuality: Figure(options.MinQuality), Saving: Unknown, SavingInterval: Interval{Unknown, Unknown},
		Slopes: []AtSlope{}, Curve: []CurvePoint{}, Changes: []Change{},
	}
	if options.MinQuality == 0 {
		t.MinQuality = inForce.Quality
	}
	if len(p.sessions) < FewestSessions {
		return t, nil
	}
	if !t.MinQuality.Known() {
		return nil, errors.New("the quality of the config in force is unknown; give --min-quality")
	}
	quality, hardness := float64(t.MinQuality), p.hardness(p.options.Slope)
	policies := candidates(p.router.Config.Rules, p.frontierPoints())
	board, err := p.score(policies, len(baselines), hardness, options.Progress)
	if err != nil {
		return nil, err
	}
	t.Candidates, t.Folds = len(policies), len(board.requests)

	heldOut, err := p.heldOutPlan(policies, board.choices(quality), board.foldOf)
	if err != nil {
		return nil, err
	}
	tuned := contender{name: "tuned", tally: p.tally(heldOut, hardness)}
	compared, hull := compare(append([]contender{tuned}, p.fixedContenders(baselines, hardness)...))
	t.Curve = curve(board, hull)
	best, reached := board.cheapest(quality, noFold)
	if !reached {
		t.Finding = OutOfReach
		return t, nil
	}
	t.HeldOut, t.Slopes = &compared[0], p.atOtherSlopes("tuned", heldOut, baselines)

	own := p.newPicks()
	if err := p.decide(&decider{}, p.router, own, nil); err != nil {
		return nil, err
	}
	t.Saving, t.SavingInterval = saving(p.tally(own, hardness), tuned.tally)
	if enough := inForce.Quality >= t.MinQuality-rounding; best == 0 || enough && t.SavingInterval[0] <= rounding {
		t.Finding = NothingToGain
		return t, nil
	}
	t.Finding, t.Rules = Proposed, policies[best]
	t.Changes = changes(p.router, t.Rules)
	return t, nil
}

// score replays every candidate once. The config in force comes first, then the fixed ones.
func (p *Replay) score(policies []router.Rules, fixed int, hardness []float64, progress func(int)) (*scoreboard, error) {
	requests := make([]float64, len(p.sessions))
	for _, t := range p.turns {
		requests[t.session] += float64(t.counted)
	}
	board := newScoreboard(requests, len(policies))
	failures := make([]error, len(policies))
	type scratch struct {
		decider
		plan *Picks
	}
	inParallel(len(policies), func(s *scratch, i int) {
		if s.plan == nil {
			s.plan = p.newPicks()
		}
		if failures[i] = p.decide(&s.decider, p.router.WithRules(policies[i]), s.plan, nil); failures[i] == nil {
			board.record(i, p.tally(s.plan, hardness), requests)
		}
		if progress != nil {
			progress(len(policies))
		}
	})
	for i := 1; i <= fixed; i++ {
		if board.results[i] != nil {
			board.fixed = append(board.fixed, i)
		}
	}
	if len(board.fixed) == 0 {
		return nil, fmt.Errorf("cannot tune: no model with a score in %s has a known price", p.router.Edition.Name)
	}
	return board, errors.Join(failures...)
}

// heldOutPlan runs each session under the policy that was chosen without its fold.
func (p *Replay) heldOutPlan(policies []router.Rules, chosen, foldOf []int) (*Picks, error) {
	routers := make([]*router.Router, len(chosen))
	for fold, candidate := range chosen {
		routers[fold] = p.router.WithRules(policies[candidate])
	}
	n := p.newPicks()
	var d decider
	for i, span := range p.sessions {
		err := d.run(routers[foldOf[i]], span.file.Replies, p.options.Zone, func(reply int, decision *router.Decision) {
			n.set(span.first+reply, decision.Route)
		})
		if err != nil {
			return nil, err
		}
	}
	return n, nil
}

func saving(before, after *tally) (Figure, Interval) {
	saved := floats.SubTo(make([]float64, len(before.cost)), before.cost, after.cost)
	var samples []float64
	sampler{len(saved)}.each(func(weights []float64) { samples = append(samples, floats.Dot(weights, saved)) })
	return Figure(floats.Sum(saved)), intervalOf(samples)
}

// curve tunes for each whole quality in the upper part of the range, and more coarsely below.
func curve(board *scoreboard, hull Hull) []CurvePoint {
	points := []CurvePoint{}
	if len(hull) == 0 {
		return points
	}
	worst, best := hull[0].Quality, hull[len(hull)-1].Quality
	for quality := math.Ceil(worst); quality <= best; quality++ {
		if best-quality < 10 || int(quality)%5 == 0 {
			spot := board.heldOut(board.choices(quality))
			points = append(points, CurvePoint{quality, spot, hull.Overpay(spot)})
		}
	}
	return points
}
