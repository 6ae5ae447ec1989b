package eval

import (
	"fmt"
	"time"

	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/router"
	"pi-auto/transcript"
)

// A decider runs sessions through a router. It keeps its memory from one to the next.
type decider struct {
	// ignoreUser drops the pins and classifier verdicts of the recording, and the tiers of subagents.
	ignoreUser bool
	states     []router.State
}

// run decides every reply of a session in turn. A decision sees the moment
// before its reply and the router's own earlier choices, and nothing else.
func (d *decider) run(
	r *router.Router,
	replies []transcript.Reply,
	zone *time.Location,
	decided func(reply int, decision *router.Decision),
) error {
	d.states = d.states[:0]
	var request router.Request
	var decision router.Decision
	for i := range replies {
		before := &replies[i].Before
		request = router.RequestAt(before, replies, time.UnixMilli(replies[i].Time).In(zone))
		if before.LastReply >= 0 {
			request.State = d.states[before.LastReply]
		}
		// Under this router, that answer would have come from its own pick.
		if at := before.LastAnswer; at >= 0 {
			request.Previous.Model, request.Previous.Level = d.states[at].Model, d.states[at].Level
		}
		// The pool of a replay need not have the model that was held then.
		if request.Hold.Model != "" && !r.Has(request.Hold.Model) {
			request.Hold.Model = ""
		}
		if d.ignoreUser {
			request.Hold, request.Rejected = difficulty.Hold{}, nil
		}
		if request.Pin = ""; before.NewTurn && !d.ignoreUser {
			applyNotes(r, before.Notes, &request)
		}
		var err error
		// In this pool there may be nothing left for a recorded retry to try.
		if decision, err = r.Decide(&request); err != nil && request.Rejected != nil {
			request.Rejected = nil
			decision, err = r.Decide(&request)
		}
		if err != nil {
			return err
		}
		d.states = append(d.states, decision.State)
		decided(i, &decision)
	}
	return nil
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
) error {
	n.reset()
	for i := range p.logs {
		log := &p.logs[i]
		var err error
		if r := routerOf(log.session); log.launch != nil && !d.ignoreUser {
			err = p.dispatch(r, log, n)
		} else {
			err = d.run(r, log.file.Replies, p.options.Zone, func(reply int, decision *router.Decision) {
				if reply < log.copied {
					return
				}
				step := log.first + reply - log.copied
				n.set(step, decision.Route)
				if decision.Cause == router.HandedDown {
					n.handedDown[p.steps[step].turn] = true
				}
				if decided != nil {
					decided(step, decision)
				}
			})
		}
		if err != nil {
			return fmt.Errorf("cannot replay: %w", err)
		}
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
