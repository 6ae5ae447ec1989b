package eval

import (
	"fmt"
	"time"

	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/router"
	"pi-auto/router/funds"
	"pi-auto/transcript"
)

// A decider runs one log through a router, reply by reply. It keeps its memory from one log to the next.
type decider struct {
	// ignoreUser drops the pins and classifier verdicts of the recording, and the tiers of subagents.
	ignoreUser bool
	router     *router.Router
	zone       *time.Location
	replies    []transcript.Reply
	// steps are the last of the replies. Without them, caches are as warm as they were recorded to be.
	steps    []step
	states   []router.State
	request  router.Request
	decision router.Decision
}

func (d *decider) start(r *router.Router, zone *time.Location, replies []transcript.Reply, steps []step) {
	d.router, d.zone, d.replies, d.steps, d.states = r, zone, replies, steps, d.states[:0]
}

// upTo decides every reply up to that one, and leaves its decision in d.
func (d *decider) upTo(reply int, f *funds.Funds) error {
	for len(d.states) <= reply {
		d.ask(&d.replies[len(d.states)], f)
		var err error
		// In this pool there may be nothing left for a recorded retry to try.
		if d.decision, err = d.router.Decide(&d.request); err != nil && d.request.Rejected != nil {
			d.request.Rejected = nil
			d.decision, err = d.router.Decide(&d.request)
		}
		// A request that is refused is priced as it would be after the wait.
		if err != nil && f != nil {
			d.request.Funds = nil
			d.decision, err = d.router.Decide(&d.request)
		}
		if err != nil {
			return err
		}
		d.states = append(d.states, d.decision.State)
	}
	return nil
}

// ask builds a reply's request. It holds the moment before that reply and the router's own earlier choices, and
// nothing else.
func (d *decider) ask(reply *transcript.Reply, f *funds.Funds) {
	before, request := &reply.Before, &d.request
	*request = router.RequestAt(before, d.replies, time.UnixMilli(reply.Time).In(d.zone))
	request.Funds = f
	if before.LastReply >= 0 {
		request.State = d.states[before.LastReply]
	}
	// Under this router, that answer would have come from its own pick.
	if at := int(before.LastAnswer); at >= 0 {
		request.Previous.Model, request.Previous.Level = d.states[at].Model, d.states[at].Level
		if step := at - len(d.replies) + len(d.steps); step >= 0 {
			d.router.KeepWarm(&request.Previous, d.steps[step].Time, d.steps[step].Pause)
		}
	}
	// The pool of a replay need not have the model that was held then.
	if request.Hold.Model != "" && !d.router.Has(request.Hold.Model) {
		request.Hold.Model = ""
	}
	if d.ignoreUser {
		request.Hold, request.Rejected = difficulty.Hold{}, nil
	}
	if request.Pin = ""; before.NewTurn && !d.ignoreUser {
		applyNotes(d.router, before.Notes, request)
	}
}

// applyNotes gives a replayed turn the pin and the verdict that it had live.
func applyNotes(r *router.Router, notes *transcript.Notes, request *router.Request) {
	request.Pin = notes.Pin
	if stored, ok := router.ParseState(notes.State); ok {
		request.Pin = stored.Pin
		if stored.Classified && r.Config.Classifier.Enabled && r.Config.ClassifierModel != "" {
			request.Grade = &stored.Grade
		}
	}
	// The pool of a replay need not have the model that was pinned then.
	if ref, named := request.Pin.Model(); named && !r.Has(ref) {
		request.Pin = ""
	}
}

// decide fills n with the choices of each session's router. decided, if set, sees each decision.
func (p *Replay) decide(
	d *decider,
	routerOf func(session int) *router.Router,
	n *Picks,
	decided func(int, *router.Decision),
) (err error) {
	n.reset()
	pick := func(d *decider, step int, f *funds.Funds) error {
		log := &p.logs[p.steps[step].log]
		dispatched := log.launch != nil && !d.ignoreUser
		switch {
		case step == log.first && dispatched:
			return p.dispatch(routerOf(log.session), log, n, f)
		case dispatched:
			return nil
		case step == log.first:
			d.start(routerOf(log.session), p.options.Zone, log.file.Replies, p.steps[log.first:log.end])
		}
		if err := d.upTo(log.copied+step-log.first, f); err != nil {
			return err
		}
		n.set(step, d.decision.Route)
		if d.decision.Cause == router.HandedDown {
			n.handedDown[p.steps[step].turn] = true
		}
		if decided != nil {
			decided(step, &d.decision)
		}
		return nil
	}
	// A fixed policy does not pace, so its logs have no bearing on each other.
	if p.timeline == nil || d.ignoreUser {
		for step := 0; step < len(p.steps) && err == nil; step++ {
			err = pick(d, step, nil)
		}
	} else {
		deciders := make([]decider, len(p.logs))
		_, err = p.pay(n, func(step int, f *funds.Funds) error { return pick(&deciders[p.steps[step].log], step, f) })
	}
	if err != nil {
		return fmt.Errorf("cannot replay: %w", err)
	}
	return nil
}

// Always returns a function that gives every session the same router.
func Always(r *router.Router) func(session int) *router.Router {
	return func(int) *router.Router { return r }
}

// A Runner replays one policy after another, reusing its memory. The zero value is ready.
type Runner struct {
	decider
	picks *Picks
}

// Run returns the picks of each session's router. They are valid until the runner runs again.
func (w *Runner) Run(p *Replay, routerOf func(session int) *router.Router) (*Picks, error) {
	if w.picks == nil {
		w.picks = p.newPicks()
	}
	return w.picks, p.decide(&w.decider, routerOf, w.picks, nil)
}

// fixedRules sends every mode to one point. Where that cannot serve, it gives way to the workhorse.
func fixedRules(point *router.Point) router.Rules {
	policy := router.DefaultConfig().Rules
	policy.Strategy, policy.Weights, policy.CacheAware.Enabled = router.Value, difficulty.Weights{}, false
	policy.ModeModels = map[frontier.Mode]string{}
	for _, mode := range frontier.Modes {
		policy.ModeModels[mode] = point.Ref()
	}
	return policy
}
