package conversation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pi-auto/router"
	"pi-auto/router/quota"
)

// trouble is what has gone wrong in a conversation. It is lost with the process, at the cost of one more refusal.
type trouble struct {
	trial quota.Trial
	// fresh is set from a failure until the next request is routed.
	fresh bool
	// givenUp is set once the agent has done all that it will about that failure.
	givenUp bool
	// routedTokens is the estimate for the last request. An overflow at that size holds until the context shrinks.
	routedTokens                   int
	outgrownWindow, outgrownTokens int
}

func (t *trouble) latest() *quota.Fault { return &t.trial[len(t.trial)-1] }

// reason says whether the next request of a turn is to look for a fallback.
func (t *trouble) reason() router.Reason {
	if !t.fresh || t.latest().Failure == quota.Content || t.latest().Failure == quota.Overflow && !t.givenUp {
		return router.Continuation
	}
	return router.Retry
}

// routed notes that a request is on its way.
func (c *Conversation) routed(reason router.Reason, leaf string) {
	c.limits.routed = true
	c.trouble.routedTokens = c.tokensAt(leaf)
	c.trouble.fresh = c.trouble.fresh && reason == router.Direct
}

func (c *Conversation) tokensAt(leaf string) int {
	moment, _ := c.tree.At(leaf)
	return moment.History.ContextTokens()
}

// failures returns where a request at that place in the session is not to go.
func (c *Conversation) failures(reason router.Reason, leaf string) (failures router.Failures) {
	if c.tokensAt(leaf) >= c.trouble.outgrownTokens {
		failures.Outgrown = c.trouble.outgrownWindow
	}
	if reason == router.Retry {
		memory, _ := c.Workspace.Quota().Recall() // need reports the error
		failures.Tried, failures.Suspects = c.trouble.trial.Models(), memory.SuspectModels(c.Now)
	}
	return failures
}

// An Answer is what a provider said to one of the conversation's requests.
type Answer struct {
	quota.Answer
	// Direct is set for a call outside the conversation, which cannot move to a fallback.
	Direct bool `json:"direct"`
}

// Hear records what a provider said.
func (c *Conversation) Hear(q *Answer) error {
	if isOwnRefusal(q.Error) {
		return nil
	}
	r, err := c.current()
	if err != nil {
		return err
	}
	if !strings.Contains(q.Model, "/") {
		return errors.New("an answer needs its model as provider/id")
	}
	c.read(r, q)
	settings, t := r.Config.Quota, &c.trouble
	fault := settings.FaultIn(&q.Answer, c.Now)
	if fault.Failure == quota.SignedOut {
		c.NoticeOnce(fmt.Sprintf("%s does not accept your sign-in; run /login %[1]s", fault.Provider()))
	}
	if e := r.Endpoint(q.Model); e != nil && fault.Failure == quota.Overflow {
		t.outgrownWindow, t.outgrownTokens = e.Window, t.routedTokens
	}
	if q.Direct {
		c.remember(func(m *quota.Memory) { m.Report(settings, &q.Answer, c.Now) })
		return nil
	}
	c.remember(func(m *quota.Memory) { t.trial.Hear(m, settings, &q.Answer, c.Now) })
	t.trial, t.fresh, t.givenUp = t.trial.After(fault), fault.Failure != quota.None, false
	return nil
}

func (c *Conversation) remember(change func(*quota.Memory)) {
	if err := c.Workspace.Quota().Update(change); err != nil {
		c.NoticeOnce("a cooldown was not stored: " + err.Error())
	}
}

// A FailoverQuery describes work that has failed.
type FailoverQuery struct {
	// Turn or Task describes the last request, if it was for one of our virtual models.
	Turn *TurnQuery      `json:"turn"`
	Task *TaskRouteQuery `json:"task"`
	// Placed is set in a subagent, whose model is usually the router's choice.
	Placed bool `json:"placed"`
	// Aborted is set when the user stopped the turn, which then proves nothing.
	Aborted bool   `json:"aborted"`
	Leaf    string `json:"leaf"`
}

// Failover says whether a turn that the agent is about to end with an error can go on elsewhere. If it
// cannot, the blame is settled.
func (c *Conversation) Failover(q *FailoverQuery) (moves bool, err error) {
	r, err := c.current()
	if err != nil || len(c.trouble.trial) == 0 {
		return false, err
	}
	c.trouble.givenUp = true
	if !q.Aborted {
		moves, ending, err := c.prospects(r, q)
		if err != nil || moves {
			return moves, err
		}
		c.endTrial(r, ending)
	}
	c.trouble.trial, c.trouble.fresh = nil, false
	return false, nil
}

// prospects says whether failed work has a fallback left, and otherwise how its trial ends.
func (c *Conversation) prospects(r *router.Router, q *FailoverQuery) (moves bool, ending quota.Ending, err error) {
	ending = quota.NoFallback
	if r.Config.Quota.FailsOver() {
		ending = quota.FallbacksSpent
	}
	switch {
	case q.Turn != nil:
		q.Turn.Leaf = q.Leaf
		_, request, err := c.requestFor(q.Turn)
		if err != nil {
			return false, ending, err
		}
		decision, err := r.Decide(&request)
		if decision.How != router.Named {
			return decision.Cause == router.FailedOver, ending, err
		}
	case q.Task != nil:
		q.Task.Leaf = q.Leaf
		resolution, err := c.taskRoutes(q.Task)
		untried := func(route router.Route) bool { return !slices.Contains(c.trouble.trial.Models(), route.Key) }
		mayMove := r.Config.Quota.FailsOver() && c.trouble.reason() == router.Retry && len(c.trouble.trial) == 1
		return mayMove && slices.ContainsFunc(resolution.Routes, untried), ending, err
	}
	if q.Placed {
		return false, quota.NoFallback, nil
	}
	return false, quota.HandPicked, nil
}

func (c *Conversation) endTrial(r *router.Router, ending quota.Ending) {
	trial := c.trouble.trial
	c.remember(func(m *quota.Memory) { trial.End(m, r.Config.Quota, ending, c.Now) })
	if ending == quota.FallbacksSpent && len(trial) > 1 && trial.Alike() {
		c.notice(
			fmt.Sprintf("%s all failed, the last with %q. That points to the request or the network, so none is set aside",
				strings.Join(trial.Models(), ", "), c.trouble.latest().Reason()),
		)
	}
}
