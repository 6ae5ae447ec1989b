package eval

import (
	"fmt"
	"time"

	"pi-auto/costs"
	"pi-auto/frontier"
	"pi-auto/hosts/pi/session"
	"pi-auto/router"
)

// A decider runs sessions through a router. It keeps its memory from one to the next.
type decider struct {
	// ignoreUser drops the pins and classifier verdicts of the recording.
	ignoreUser bool
	states     []router.State
}

// run decides every reply of a session in turn. A decision sees the moment
// before its reply and the router's own earlier choices, and nothing else.
func (d *decider) run(r *router.Router, replies []session.Reply, zone *time.Location, decided func(reply int, decision *router.Decision)) error {
	d.states = d.states[:0]
	var request router.Request
	var decision router.Decision
	for i := range replies {
		before := &replies[i].Before
		request = router.Request{Now: time.UnixMilli(replies[i].Time).In(zone), History: before.History, Thinking: before.Thinking}
		if before.LastReply >= 0 {
			request.State = d.states[before.LastReply]
		}
		if at := before.LastAnswer; at >= 0 {
			request.Previous = router.Previous{Model: d.states[at].Model, Level: d.states[at].Level, Cache: cacheAfter(&replies[at], before)}
		}
		if !before.NewTurn {
			request.Reason = router.Continuation
		} else if !d.ignoreUser {
			applyNotes(r, before.Notes, &request)
		}
		// The pool of a replay need not have the model that was held then.
		if !d.ignoreUser && before.Hold.Model != "" && r.Has(before.Hold.Model) {
			request.Hold = before.Hold
		}
		var err error
		if decision, err = r.Decide(&request); err != nil {
			return err
		}
		d.states = append(d.states, decision.State)
		decided(i, &decision)
	}
	return nil
}

func cacheAfter(answer *session.Reply, now *session.Moment) costs.Cache {
	if now.Compacted {
		return costs.Cache{}
	}
	return costs.Cache{Tokens: answer.Usage.Prompt(), At: answer.Time}
}

// applyNotes gives a replayed turn the pin and the verdict that it had live.
func applyNotes(r *router.Router, notes *session.Notes, request *router.Request) {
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

// decide fills n with a router's choices. decided, if set, sees each decision.
func (p *Replay) decide(d *decider, r *router.Router, n *Picks, decided func(step int, decision *router.Decision)) error {
	n.reset()
	for _, span := range p.sessions {
		err := d.run(r, span.file.Replies, p.options.Zone, func(reply int, decision *router.Decision) {
			n.set(span.first+reply, decision.Route)
			if decided != nil {
				decided(span.first+reply, decision)
			}
		})
		if err != nil {
			return fmt.Errorf("cannot replay: %w", err)
		}
	}
	return nil
}

// fixedRules sends every mode to one point. It gives way only where that cannot serve.
func fixedRules(point *router.Point) router.Rules {
	policy := router.DefaultConfig().Rules
	policy.CacheAware.Enabled = false
	policy.ModeModels = map[frontier.Mode]string{}
	for _, mode := range frontier.Modes {
		policy.ModeModels[mode] = point.Ref()
	}
	return policy
}
