// Package tune searches for a config that costs less on the user's own sessions.
//
// It replays a list of candidates, each a set of routing rules. The best of many candidates looks good by luck
// alone, so the sessions are dealt into folds, and each fold is run under the candidate that the other folds
// chose. That held-out result is what is reported, and what a proposal must justify itself by.
package tune

import (
	"errors"
	"fmt"
	"math"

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
	// MinQuality is the estimated quality to reach. 0 is that of the config in force.
	MinQuality float64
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
	Candidates int           `json:"candidates"`
	Folds      int           `json:"folds"`
	// HeldOut is the policy "tuned": each session under the config that was chosen without it.
	HeldOut *stats.Policy `json:"heldOut"`
	// Saving is the held-out dollars saved over the config in force.
	Saving         figure.Figure  `json:"saving"`
	SavingInterval stats.Interval `json:"savingInterval"`
	Slopes         []eval.AtSlope `json:"slopes"`
	// Curve is the held-out result for a range of least qualities.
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

// Search tunes the config in force, whose own result is inForce.
func Search(p *eval.Replay, options Options, inForce stats.Policy) (*Tuning, error) {
	t := &Tuning{
		Finding:        TooFewSessions,
		MinQuality:     figure.Figure(options.MinQuality),
		Saving:         figure.Unknown,
		SavingInterval: stats.Interval{figure.Unknown, figure.Unknown},
		Slopes:         []eval.AtSlope{},
		Curve:          []CurvePoint{},
		Changes:        []Change{},
	}
	if options.MinQuality == 0 {
		t.MinQuality = inForce.Quality
	}
	if len(p.Requests()) < FewestSessions {
		return t, nil
	}
	if !t.MinQuality.Known() {
		return nil, errors.New("the quality of the config in force is unknown; give --min-quality")
	}
	quality, points := float64(t.MinQuality), p.FrontierPoints()
	tried := candidates(p.Router().Config.Rules, points)
	board, err := score(p, tried, len(points), options.Progress)
	if err != nil {
		return nil, err
	}
	t.Candidates, t.Folds = len(tried), len(board.requests)

	heldOut, err := heldOutPicks(p, tried, board.choices(quality), board.foldOf)
	if err != nil {
		return nil, err
	}
	tuned, hull := p.Judge("tuned", heldOut)
	t.Curve = curve(board, hull)
	best, reached := board.cheapest(quality, noFold)
	if !reached {
		t.Finding = OutOfReach
		return t, nil
	}
	t.HeldOut, t.Slopes = &tuned, p.AtOtherSlopes("tuned", heldOut)

	own, err := new(eval.Runner).Run(p, eval.Always(p.Router()))
	if err != nil {
		return nil, err
	}
	t.Saving, t.SavingInterval = stats.Saving(p.Tally(own), p.Tally(heldOut))
	if enough := inForce.Quality >= t.MinQuality-stats.Rounding; best == 0 ||
		enough && t.SavingInterval[0] <= stats.Rounding {
		t.Finding = NothingToGain
		return t, nil
	}
	t.Finding, t.Rules = Proposed, tried[best]
	t.Changes = changes(p.Router(), t.Rules)
	return t, nil
}

// score replays every candidate once. The config in force comes first, then the fixed ones.
func score(p *eval.Replay, tried []router.Rules, fixed int, progress func(int)) (*scoreboard, error) {
	requests := p.Requests()
	board := newScoreboard(requests, len(tried))
	failures := make([]error, len(tried))
	parallel.Each(len(tried), func(runner *eval.Runner, i int) {
		picks, err := runner.Run(p, eval.Always(p.Router().WithRules(tried[i])))
		if failures[i] = err; err == nil {
			board.record(i, p.Tally(picks), requests)
		}
		if progress != nil {
			progress(len(tried))
		}
	})
	for i := 1; i <= fixed; i++ {
		if board.results[i] != nil {
			board.fixed = append(board.fixed, i)
		}
	}
	if len(board.fixed) == 0 {
		return nil, fmt.Errorf("cannot tune: no model with a score in %s has a known price", p.Router().Edition.Name)
	}
	return board, errors.Join(failures...)
}

// heldOutPicks runs each session under the rules that were chosen without its fold.
func heldOutPicks(p *eval.Replay, tried []router.Rules, chosen, foldOf []int) (*eval.Picks, error) {
	routers := make([]*router.Router, len(chosen))
	for fold, candidate := range chosen {
		routers[fold] = p.Router().WithRules(tried[candidate])
	}
	return new(eval.Runner).Run(p, func(session int) *router.Router { return routers[foldOf[session]] })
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
			spot := board.heldOut(board.choices(quality))
			points = append(points, CurvePoint{quality, spot, hull.Overpay(spot)})
		}
	}
	return points
}
