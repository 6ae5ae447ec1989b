// Package tune searches for a config that costs less on the user's own sessions.
//
// It replays a list of candidates, each a set of routing rules that names no model. They are scored by the
// cautious estimate, so that none wins by a weakness of the usual one. The best of many candidates looks good by
// luck alone, so the sessions are dealt into folds, and each fold is run under the candidate that the other folds
// chose. That held-out result is what is reported, and what a proposal must justify itself by.
package tune

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"pi-auto/eval"
	"pi-auto/eval/stats"
	"pi-auto/internal/figure"
	"pi-auto/internal/parallel"
	"pi-auto/router"
)

// FewestSessions is the least that tuning can hold some out from.
const FewestSessions = 8

// Options are the terms of a search.
type Options struct {
	// MinQuality is the estimated quality to reach. 0 is that of the config in force, or none under MaxCost.
	MinQuality float64
	// MaxCost, if set, asks for the best quality at that many dollars for 30 days.
	MaxCost float64
	// Progress, if set, is called from several goroutines as each of total candidates is done.
	Progress func(total int)
}

// A Finding is how a search ended.
type Finding string

// The findings. Only Proposed comes with changes.
const (
	Proposed       Finding = "proposed"
	TooFewSessions Finding = "too-few-sessions"
	OutOfReach     Finding = "out-of-reach"
	NothingToGain  Finding = "nothing-to-gain"
)

// A Tuning is what a search found.
type Tuning struct {
	Finding    Finding       `json:"outcome"`
	MinQuality figure.Figure `json:"minQuality"`
	// MaxCost is for 30 days, and Days is how many the sessions stand for.
	MaxCost    figure.Figure `json:"maxCost"`
	Days       float64       `json:"days"`
	Candidates int           `json:"candidates"`
	Folds      int           `json:"folds"`
	// HeldOut is the policy "tuned": each session under the config that was chosen without it.
	HeldOut *stats.Policy `json:"heldOut"`
	// Cautious is the same under the cautious estimate, and Verdict holds under both.
	Cautious *stats.Policy `json:"cautious"`
	Verdict  stats.Verdict `json:"verdict"`
	// Saving is the held-out dollars saved over the config in force.
	Saving         figure.Figure  `json:"saving"`
	SavingInterval stats.Interval `json:"savingInterval"`
	Slopes         []eval.AtSlope `json:"slopes"`
	// Curve is the cautious held-out result for a range of least qualities.
	Curve   []CurvePoint `json:"curve"`
	Changes []Change     `json:"changes"`
	// Rules is the one proposed.
	Rules router.Rules `json:"-"`
}

// A CurvePoint is the held-out result of tuning for one least quality.
type CurvePoint struct {
	MinQuality float64 `json:"minQuality"`
	stats.Spot
	Overpay figure.Figure `json:"overpay"`
}

// A gain in quality under this many points is not worth a change of config.
const leastGain = 0.1

// Month is the days that MaxCost is for.
const Month = 30

// Search tunes the config in force, whose own result under the cautious estimate is inForce.
func Search(p *eval.Replay, options Options, inForce stats.Policy) (*Tuning, error) {
	t := &Tuning{
		Finding: TooFewSessions, Verdict: stats.NoBaseline, Days: p.Days(),
		MinQuality: figure.Unknown, MaxCost: figure.Unknown,
		Saving: figure.Unknown, SavingInterval: stats.Interval{figure.Unknown, figure.Unknown},
		Slopes: []eval.AtSlope{}, Curve: []CurvePoint{}, Changes: []Change{},
	}
	g := goal{options.MinQuality, options.MaxCost * t.Days / Month}
	if g == (goal{}) {
		g.leastQuality = float64(inForce.Quality)
	}
	if g.leastQuality != 0 {
		t.MinQuality = figure.Figure(g.leastQuality)
	}
	if options.MaxCost > 0 {
		t.MaxCost = figure.Figure(options.MaxCost)
	}
	if len(p.Requests()) < FewestSessions {
		return t, nil
	}
	if math.IsNaN(g.leastQuality) {
		return nil, errors.New("the quality of the config in force is unknown; give --min-quality or --max-cost")
	}
	board, err := score(p, options.Progress)
	if err != nil {
		return nil, err
	}
	t.Candidates, t.Folds = len(board.candidates), len(board.byFold)
	return t, t.conclude(p, board, g, inForce)
}

// conclude fills in what the board says of a goal.
func (t *Tuning) conclude(p *eval.Replay, board *scoreboard, g goal, inForce stats.Policy) error {
	heldOut, err := heldOutPicks(p, board, board.choices(g))
	if err != nil {
		return err
	}
	tuned, hull := p.Judge("tuned", heldOut)
	t.Curve = curve(board, hull)
	best, met := board.choose(g, noFold)
	if !met {
		t.Finding = OutOfReach
		return nil
	}
	cautious := p.JudgeCautiously("tuned", heldOut)
	t.HeldOut, t.Cautious, t.Slopes = &tuned, &cautious, p.AtOtherSlopes("tuned", heldOut)
	t.Verdict = eval.Verdict(tuned, cautious, t.Slopes)

	own, err := new(eval.Runner).Run(p, eval.Always(p.Router()))
	if err != nil {
		return err
	}
	t.Saving, t.SavingInterval = stats.Saving(p.Tally(own), p.Tally(heldOut))
	gains := t.SavingInterval[0] > stats.Rounding
	if g.mostCost > 0 {
		gains = cautious.Quality > inForce.Quality+leastGain
	}
	if best == 0 || !gains && g.metBy(stats.Spot{Cost: float64(inForce.Cost), Quality: float64(inForce.Quality)}) {
		t.Finding = NothingToGain
		return nil
	}
	t.Finding, t.Rules = Proposed, board.candidates[best].Rules
	t.Changes = changes(p.Router(), t.Rules)
	return nil
}

// score replays every candidate once.
func score(p *eval.Replay, progress func(int)) (*scoreboard, error) {
	board := &scoreboard{folds: newFolds(p.Requests()), candidates: candidates(p.Router(), p.FrontierPoints())}
	for _, tally := range p.FixedTallies() {
		if result := board.resultOf(tally); result != nil {
			board.fixed = append(board.fixed, result)
		}
	}
	if len(board.fixed) == 0 {
		return nil, fmt.Errorf("cannot tune: no model with a score in %s has a known price", p.Router().Edition.Name)
	}
	total := len(board.candidates)
	board.results = make([]result, total)
	failures := make([]error, total)
	parallel.Each(total, func(runner *eval.Runner, i int) {
		picks, err := runner.Run(p, eval.Always(p.Router().WithRules(board.candidates[i].Rules)))
		if failures[i] = err; err == nil {
			board.results[i] = board.resultOf(p.CautiousTally(picks))
		}
		if progress != nil {
			progress(total)
		}
	})
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(board.results, func(r result) bool { return r != nil }) {
		return nil, errors.New("cannot tune: every config sends some requests to a model with no known price")
	}
	return board, nil
}

// heldOutPicks runs each session under the rules that were chosen without its fold.
func heldOutPicks(p *eval.Replay, board *scoreboard, chosen []int) (*eval.Picks, error) {
	routers := make([]*router.Router, len(chosen))
	for fold, candidate := range chosen {
		routers[fold] = p.Router().WithRules(board.candidates[candidate].Rules)
	}
	return new(eval.Runner).Run(p, func(session int) *router.Router { return routers[board.of[session]] })
}

// curve tunes for each whole quality in the upper part of the range, and more coarsely below.
func curve(board *scoreboard, hull stats.Hull) []CurvePoint {
	points := []CurvePoint{}
	if len(hull) == 0 {
		return points
	}
	worst, best := hull[0].Quality, hull[len(hull)-1].Quality
	for quality := math.Ceil(worst); quality <= best; quality++ {
		if best-quality < 10 || int(quality)%5 == 0 {
			spot := board.heldOut(board.choices(goal{leastQuality: quality}))
			points = append(points, CurvePoint{quality, spot, hull.Overpay(spot)})
		}
	}
	return points
}
