package serve

import (
	"cmp"
	"fmt"
	"time"

	json "github.com/goccy/go-json"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/difficulty"
	"pi-auto/model"
	"pi-auto/router"
)

type routeParams struct {
	conversation
	Thinking model.Level     `json:"thinking"`
	State    json.RawMessage `json:"state"`
	Pin      difficulty.Pin  `json:"pin"`
	// Classified is the outcome of the call that the last result asked for.
	Classified *classified `json:"classified"`
}

type routeResult struct {
	// Classify, if set, asks for a call; the route then waits for its outcome.
	Classify *classify `json:"classify,omitempty"`
	render.Target
	Status string `json:"status"`
	// State is left out when it has not changed.
	State *router.State `json:"state,omitempty"`
	// Hold is the one in force, when the state has changed.
	Hold difficulty.Hold `json:"hold,omitzero"`
}

func (s *server) route(p *routeParams) (routeResult, error) {
	r, request, err := s.requestFor(p)
	if err != nil {
		return routeResult{}, err
	}
	if p.Classified != nil {
		request.Grade = s.gradeOf(r, p.Classified)
	}
	decision, err := r.Decide(&request)
	if err != nil {
		return routeResult{}, err
	}
	result := routeResult{Target: render.TargetOf(decision.Route), Status: statusLine(request.Hold, decision.ModeName())}
	if p.Classified == nil {
		if result.Classify = s.classifyFor(r, &request, decision); result.Classify != nil {
			return result, nil
		}
	}
	if decision.State != request.State {
		result.State, result.Hold = &decision.State, request.Hold
	}
	s.report(r, &request, decision)
	s.routed(request.Reason, p.Leaf)
	return result, nil
}

func (s *server) requestFor(p *routeParams) (*router.Router, router.Request, error) {
	request, newTurn, err := s.requestIn(&p.conversation)
	if err != nil {
		return nil, request, err
	}
	request.Now, request.Thinking, request.Pin = s.now, p.Thinking, cmp.Or(p.Pin, request.Pin)
	request.State, _ = router.ParseState(p.State)
	load := s.current
	switch {
	case p.Direct != nil:
		request.Reason = router.Direct
	case newTurn:
		load = s.reload
	default:
		request.Reason = s.trouble.reason()
	}
	r, err := load()
	if err != nil {
		return nil, request, err
	}
	request.Cooldowns, request.Failures = s.need(r).Cooldowns, s.failures(request.Reason, p.Leaf)
	return r, request, nil
}

// report tells the user what they should know of a decision, and logs it.
func (s *server) report(r *router.Router, request *router.Request, d router.Decision) {
	s.noticeOnce(s.problems...)
	changed := d.State != request.State
	if need := r.NeedOf(request); d.Cause == router.FailedOver {
		s.notice(fmt.Sprintf("%s failed (%s); the turn goes on with %s", request.State.Model, s.trouble.latest().Reason(), d.Route))
	} else if changed && !need.MetBy(d.Endpoint) {
		s.notice(r.Caveat(&need, d.Choice))
	}
	s.noticeOnce(r.Detour(request, d))
	if !changed && !r.Config.Log {
		return
	}
	view := render.DecisionOf(r, request, d)
	if changed {
		s.last = &view
	}
	if r.Config.Log {
		err := s.Log(struct {
			Time    string `json:"time"`
			Request string `json:"request"`
			render.Decision
		}{s.now.Format(time.RFC3339), request.Reason.String(), view})
		if err != nil {
			s.noticeOnce("the decision was not logged: " + err.Error())
		}
	}
}
