package conversation

import (
	"cmp"
	"fmt"
	"time"

	json "github.com/goccy/go-json"

	"pi-auto/difficulty"
	"pi-auto/model"
	"pi-auto/router"
)

// A TurnQuery asks where the next request of the conversation goes.
type TurnQuery struct {
	Place
	Thinking model.Level     `json:"thinking"`
	State    json.RawMessage `json:"state"`
	Pin      difficulty.Pin  `json:"pin"`
	// Classified is the outcome of the call that the last result asked for.
	Classified *ClassifierReply `json:"classified"`
	// Unclassified is set by an agent that makes no such call.
	Unclassified bool `json:"-"`
	// LeastWindow keeps the router off models that the context could outgrow before the agent compacts it.
	LeastWindow int `json:"-"`
}

// A Routing is the answer to a TurnQuery.
type Routing struct {
	// Classify, if set, asks for a call; the route then waits for its outcome.
	Classify *ClassifierCall `json:"classify,omitempty"`
	Target
	// Status is a few words for a status line.
	Status string `json:"status"`
	// State is left out when it has not changed.
	State *router.State `json:"state,omitempty"`
	// Hold is the one in force, when the state has changed.
	Hold difficulty.Hold `json:"hold,omitzero"`
}

// Route decides where a request goes.
func (c *Conversation) Route(q *TurnQuery) (Routing, error) {
	r, request, err := c.requestFor(q)
	if err != nil {
		return Routing{}, err
	}
	if q.Classified != nil {
		request.Grade = c.gradeOf(r, q.Classified)
	}
	decision, err := r.Decide(&request)
	if err != nil {
		return Routing{}, err
	}
	result := Routing{Target: TargetOf(decision.Route)}
	if request.Reason != router.Direct {
		result.Status = c.withLimit(statusLine(request.Hold, &decision), r, new(r.NeedOf(&request)))
	}
	if q.Classified == nil && !q.Unclassified {
		if result.Classify = c.classifyFor(r, &request, decision); result.Classify != nil {
			return result, nil
		}
	}
	if decision.State != request.State {
		result.State, result.Hold = &decision.State, request.Hold
	}
	c.report(r, &request, decision)
	c.routed(request.Reason, q.Leaf)
	return result, nil
}

func (c *Conversation) requestFor(q *TurnQuery) (*router.Router, router.Request, error) {
	request, err := c.requestAt(&q.Place)
	if err != nil {
		return nil, request, err
	}
	request.Thinking, request.Pin = q.Thinking, cmp.Or(q.Pin, request.Pin)
	request.State, _ = router.ParseState(q.State)
	if request.Reason == router.Continuation {
		request.Reason = c.trouble.reason()
	}
	r, err := c.routerToSend(request.Reason)
	if err != nil {
		return nil, request, err
	}
	request.Under(c.Need(r))
	request.Failures = c.failures(request.Reason, q.Leaf)
	request.Failures.Outgrown = max(request.Failures.Outgrown, q.LeastWindow-1)
	return r, request, nil
}

// report tells the user what they should know of a decision, and logs it.
func (c *Conversation) report(r *router.Router, request *router.Request, d router.Decision) {
	c.NoticeOnce(c.problems...)
	changed := d.State != request.State
	if need := r.NeedOf(request); d.Cause == router.FailedOver {
		cause := c.trouble.latest().Reason()
		c.notice(fmt.Sprintf("%s failed (%s); the turn goes on with %s", request.State.Model, cause, d.Route))
	} else if d.Cause == router.HandedDown {
		c.notice(fmt.Sprintf("the first edit is made; %s takes over the rest of the turn", d.Route))
	} else if changed && !need.MetBy(d.Endpoint) && !need.OnOverage(d.Endpoint) { // that has its own notice
		c.notice(r.Caveat(&need, d.Choice))
	}
	detour := r.Detour(request, d)
	if c.tellOfTurn(r, request, &d) {
		c.said[detour] = true // it is the same news
	} else if changed && detour == "" && d.Key != request.State.Model {
		c.tellOfStepDown(r, request, &d)
	}
	c.NoticeOnce(detour, r.Reread(request, d))
	if !changed && !r.Config.Log {
		return
	}
	view := SummaryOf(r, request, d)
	if changed {
		c.last = &view
	}
	if r.Config.Log {
		err := c.Workspace.Log(struct {
			Time    string `json:"time"`
			Request string `json:"request"`
			Summary
		}{c.Now.Format(time.RFC3339), request.Reason.String(), view})
		if err != nil {
			c.NoticeOnce("the decision was not logged: " + err.Error())
		}
	}
}
