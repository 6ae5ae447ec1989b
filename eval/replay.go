// Package eval replays recorded sessions through the router's own decision, and compares it with fixed models.
//
// A Replay is some transcripts laid out as steps, one for each request that was made. A policy is any way to
// give each step a route: the router under some config, one fixed point, or what was really used. Its Picks
// are priced with the recorded tokens and a model of the prompt cache. Their quality is an estimate, from each
// point's benchmark score and each turn's length. A Report sets the policies side by side.
//
// Below it, stats gives the figures their intervals, tune searches for a better config, and outcomes uses
// measured passes and failures in place of the estimate.
package eval

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"pi-auto/router"
	"pi-auto/router/funds"
	"pi-auto/router/subagent"
	"pi-auto/transcript"
)

// Options are the terms of a replay.
type Options struct {
	// Since and Until bound the requests that count; Until is left out. Zero is no bound.
	Since, Until time.Time
	// Zone is where the hour windows are read.
	Zone *time.Location
	// Slope is how fast a turn gets harder with its length.
	Slope     float64
	Subagents Subagents
}

// A Replay is a corpus made ready to be run under any policy.
type Replay struct {
	router  *router.Router
	options Options
	// dispatcher is nil if no log needs one.
	dispatcher *subagent.Dispatcher
	// usual and cautious are at the slope of the options.
	usual, cautious *estimator
	// sessions counts those that have steps. Each has a log, and one more for each run of a subagent.
	sessions int
	logs     []span
	steps    []step
	turns    []turn
	// timeline is the steps in order of time. It is nil for a user with no plan and no budget.
	timeline []int
	recorded *Picks
	// asides are the charges that count, and that no policy changes.
	asides []transcript.Charge
	// baselines are the fixed policies, weakest first.
	baselines []baseline
	// cacheless are the providers that the recording shows to have no prompt cache.
	cacheless []string
	totals    Totals
	warnings  []string
}

// A span is one log's steps.
type span struct {
	file                *transcript.Session
	session, first, end int
	// copied counts the replies that a run took over from its parent. They are not steps.
	copied int
	// launch is set if a tier gives the whole log its model.
	launch *launch
}

// A place is a log, and the session that it belongs to.
type place struct{ log, session int32 }

// A step is one decision: a reply, with what is the same under every policy.
type step struct {
	*transcript.Reply
	wait
	// hitShare is how much of an expected cache hit the recording really got.
	hitShare float64
	// recordedAppetite is that of the model that really answered.
	recordedAppetite float64
	// provider really answered. In this session it may have reported no cache reads or no cache writes.
	provider          string
	noReads, noWrites bool
	place
	turn int32
	// counts is false for a failure, a copy in a fork, or a date out of range.
	// Such a step still moves the router's state and warms the cache.
	counts bool
}

type turn struct {
	place
	line int32
	// length is all its requests; counted is those that count.
	length, counted int32
}

// Totals describe the recording itself.
type Totals struct {
	Sessions int      `json:"sessions"`
	Turns    int      `json:"turns"`
	Requests int      `json:"requests"`
	Recorded Recorded `json:"recorded"`
}

// Recorded is the bill, in dollars on the report's price basis.
type Recorded struct {
	Cost  float64 `json:"cost"`
	Other float64 `json:"other"`
	// Listed is Cost as Pi logged it, before any prices of the user's own.
	Listed float64 `json:"listed"`
	// Repriced is the tokens of the requests and refreshes at the rates that the replay uses.
	Repriced float64 `json:"repriced"`
	// Unpriced counts the requests that were recorded with no plausible cost.
	Unpriced int `json:"unpriced"`
	// Refreshes is the part of Other that kept caches warm. Every policy's cost includes its own.
	Refreshes float64 `json:"refreshes"`
}

// NewReplay prepares sessions for the router's pool. They come oldest first, so that a request is met before its
// copies.
func NewReplay(sessions []*transcript.Session, r *router.Router, options Options) (*Replay, error) {
	p := &Replay{router: r, options: options}
	replies := 0
	for _, file := range sessions {
		replies += len(file.Replies)
	}
	p.steps = make([]step, 0, replies)
	laid := layout{p, transcript.NewCounter(sessions, options.Since, options.Until)}
	for _, session := range sessions {
		laid.addSession(session)
	}
	if p.totals.Requests == 0 {
		if options.bounded() {
			return nil, errors.New("no session has a request between those dates")
		}
		return nil, errors.New("no session has a request that reports its tokens")
	}
	if slices.ContainsFunc(p.logs, func(log span) bool { return log.launch != nil }) {
		var err error
		if p.dispatcher, err = subagent.New(r, options.Subagents.Policy); err != nil {
			return nil, err
		}
	}
	p.usual, p.cautious = p.estimator(options.Slope, usualRecovery), p.estimator(options.Slope, cautiousRecovery)
	if funds.NewPurse(&r.Config.Settings) != nil {
		p.timeline = p.timelineOf()
	}
	p.priceRecording()
	return p, p.runBaselines()
}

// Router returns the router under the config in force.
func (p *Replay) Router() *router.Router { return p.router }

// Requests returns how many requests count in each session.
func (p *Replay) Requests() []float64 {
	requests := make([]float64, p.sessions)
	for _, t := range p.turns {
		requests[t.session] += float64(t.counted)
	}
	return requests
}

// Days returns the length of the time that the counted requests stand for: from the first to the last, or from and
// to the dates that were asked for. It is at least 1.
func (p *Replay) Days() float64 {
	first, last := int64(math.MaxInt64), int64(math.MinInt64)
	for i := range p.steps {
		if s := &p.steps[i]; s.counts {
			first, last = min(first, s.Time), max(last, s.Time)
		}
	}
	from, to := cmp.Or(p.options.Since, time.UnixMilli(first)), cmp.Or(p.options.Until, time.UnixMilli(last))
	return max(1, to.Sub(from).Hours()/24)
}

func (o *Options) bounded() bool { return !o.Since.IsZero() || !o.Until.IsZero() }

func (p *Replay) clock(s *step) time.Time { return time.UnixMilli(s.Time).In(p.options.Zone) }
