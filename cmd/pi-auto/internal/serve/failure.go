package serve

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
	// givenUp is set once Pi has done all that it will about that failure.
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
func (s *server) routed(reason router.Reason, leaf string) {
	s.trouble.routedTokens = s.tokensAt(leaf)
	s.trouble.fresh = s.trouble.fresh && reason == router.Direct
}

func (s *server) tokensAt(leaf string) int {
	moment, _ := s.tree.At(leaf)
	return moment.History.ContextTokens()
}

// failures returns where a request at that place in the session is not to go.
func (s *server) failures(reason router.Reason, leaf string) (failures router.Failures) {
	if s.tokensAt(leaf) >= s.trouble.outgrownTokens {
		failures.Outgrown = s.trouble.outgrownWindow
	}
	if reason == router.Retry {
		memory, _ := s.Quota().Recall() // need reports the error
		failures.Tried, failures.Suspects = s.trouble.trial.Models(), memory.SuspectModels(s.now)
	}
	return failures
}

type answerParams struct {
	quota.Answer
	// Direct is set for a call outside the conversation, which cannot move to a fallback.
	Direct bool `json:"direct"`
}

// answer records what a provider said.
func (s *server) answer(p *answerParams) (none, error) {
	r, err := s.current()
	if err != nil {
		return none{}, err
	}
	if !strings.Contains(p.Model, "/") {
		return none{}, errors.New("an answer needs its model as provider/id")
	}
	settings, t := r.Config.Quota, &s.trouble
	fault := settings.FaultIn(&p.Answer, s.now)
	if fault.Failure == quota.SignedOut {
		s.noticeOnce(fmt.Sprintf("%s does not accept your sign-in; run /login %[1]s", fault.Provider()))
	}
	if e := r.Endpoint(p.Model); e != nil && fault.Failure == quota.Overflow {
		t.outgrownWindow, t.outgrownTokens = e.Window, t.routedTokens
	}
	if p.Direct {
		s.remember(func(m *quota.Memory) { m.Report(settings, &p.Answer, s.now) })
		return none{}, nil
	}
	s.remember(func(m *quota.Memory) { t.trial.Hear(m, settings, &p.Answer, s.now) })
	t.trial, t.fresh, t.givenUp = t.trial.After(fault), fault.Failure != quota.None, false
	return none{}, nil
}

func (s *server) remember(change func(*quota.Memory)) {
	if err := s.Quota().Update(change); err != nil {
		s.noticeOnce("a cooldown was not stored: " + err.Error())
	}
}

type failoverParams struct {
	// Turn or Task describes the last request, if it was for one of our virtual models.
	Turn *routeParams     `json:"turn"`
	Task *taskRouteParams `json:"task"`
	// Placed is set in a subagent, whose model is usually the router's choice.
	Placed bool `json:"placed"`
	// Aborted is set when the user stopped the turn, which then proves nothing.
	Aborted bool   `json:"aborted"`
	Leaf    string `json:"leaf"`
}

type failoverResult struct {
	Moves bool `json:"moves"`
}

// failover says whether a turn that Pi is about to end with an error can go on elsewhere. If not, it ends the trial.
func (s *server) failover(p *failoverParams) (failoverResult, error) {
	r, err := s.current()
	if err != nil || len(s.trouble.trial) == 0 {
		return failoverResult{}, err
	}
	s.trouble.givenUp = true
	if !p.Aborted {
		moves, ending, err := s.prospects(r, p)
		if err != nil || moves {
			return failoverResult{moves}, err
		}
		s.endTrial(r, ending)
	}
	s.trouble.trial, s.trouble.fresh = nil, false
	return failoverResult{}, nil
}

// prospects says whether failed work has a fallback left, and otherwise how its trial ends.
func (s *server) prospects(r *router.Router, p *failoverParams) (moves bool, ending quota.Ending, err error) {
	ending = quota.NoFallback
	if r.Config.Quota.FailsOver() {
		ending = quota.FallbacksSpent
	}
	switch {
	case p.Turn != nil:
		p.Turn.Leaf = p.Leaf
		_, request, err := s.requestFor(p.Turn)
		if err != nil {
			return false, ending, err
		}
		decision, err := r.Decide(&request)
		if decision.How != router.Named {
			return decision.Cause == router.FailedOver, ending, err
		}
	case p.Task != nil:
		p.Task.Leaf = p.Leaf
		resolution, err := s.taskRoutes(p.Task)
		untried := func(route router.Route) bool { return !slices.Contains(s.trouble.trial.Models(), route.Key) }
		mayMove := r.Config.Quota.FailsOver() && s.trouble.reason() == router.Retry && len(s.trouble.trial) == 1
		return mayMove && slices.ContainsFunc(resolution.Routes, untried), ending, err
	}
	if p.Placed {
		return false, quota.NoFallback, nil
	}
	return false, quota.HandPicked, nil
}

func (s *server) endTrial(r *router.Router, ending quota.Ending) {
	trial := s.trouble.trial
	s.remember(func(m *quota.Memory) { trial.End(m, r.Config.Quota, ending, s.now) })
	if ending == quota.FallbacksSpent && len(trial) > 1 && trial.Alike() {
		s.notice(fmt.Sprintf("%s all failed, the last with %q. That points to the request or the network, so none is set aside",
			strings.Join(trial.Models(), ", "), s.trouble.latest().Reason()))
	}
}
