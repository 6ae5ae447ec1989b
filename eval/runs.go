package eval

import (
	"cmp"

	"pi-auto/difficulty"
	"pi-auto/router"
	"pi-auto/router/funds"
	"pi-auto/router/subagent"
)

// Subagents are what gives a run its model live. The zero value is the default policy, and no definitions.
type Subagents struct {
	Policy subagent.Config
	// Defined looks an agent up by name.
	Defined func(name string) subagent.Definition
}

// A launch is a subagent's run as the dispatcher met it.
type launch struct {
	agent subagent.Agent
	terms subagent.Terms
	// named is set when the user chose its model.
	named bool
}

// launchOf returns nil for a log that the router decides request by request: a session, or a run that was put on
// the router itself.
func (p *Replay) launchOf(log *span) *launch {
	run := log.file.Run
	if run == nil {
		return nil
	}
	before := &p.steps[log.first].Before
	// A run that merely inherited the router is pinned to its tier's model.
	stored, routed := router.ParseState(before.State)
	if _, pinned := stored.Pin.Model(); routed && !pinned {
		return nil
	}
	var defined subagent.Definition
	if p.options.Subagents.Defined != nil {
		defined = p.options.Subagents.Defined(run.Agent)
	}
	l := &launch{agent: defined.Agent, named: run.Named || defined.OwnModel || before.Hold.Model != ""}
	l.agent.Name, l.terms.Level = run.Agent, cmp.Or(run.Level, defined.Level)
	l.agent.TaskTokens = difficulty.Content{Chars: before.History.Signals().PromptLength}.Tokens()
	if len(l.agent.Tools) == 0 {
		l.agent.Tools = run.Tools
	}
	return l
}

// dispatch gives every request of a run the model of its tier under r, or the one that the user chose for it.
func (p *Replay) dispatch(r *router.Router, log *span, n *Picks, f *funds.Funds) error {
	first := &p.steps[log.first]
	// The pool of a replay need not have the model that was named then.
	if log.launch.named && r.Endpoint(first.Model.Value()) != nil {
		for i := log.first; i < log.end; i++ {
			n.set(i, p.recorded.at(i).Route)
		}
		return nil
	}
	need := router.Need{Now: p.clock(first), Reserve: r.Config.Host.ReserveTokens, Funds: f}
	if log.file.Run.FirstReply > 0 {
		history := &first.Before.History
		need.ContextTokens, need.HasImage = max(0, history.ContextTokens()-log.launch.agent.TaskTokens), history.HasImage
	}
	dispatcher := *p.dispatcher
	if len(r.Points) > 0 { // else it has a router of its own, which ranks by price
		dispatcher.Router = r
	}
	decision, err := dispatcher.DecideUnder(&log.launch.agent, &log.launch.terms, need)
	if err != nil {
		// The policy names a model that this pool lacks.
		tier, _ := subagent.Classify(&log.launch.agent)
		decision, err = dispatcher.ForTier(tier, need)
	}
	if err != nil && f != nil {
		return p.dispatch(r, log, n, nil)
	} else if err != nil {
		return err
	}
	// A stance can move the level off the point's own. The recording is rated by the level, so this must be too.
	route := decision.At(decision.Level)
	for i := log.first; i < log.end; i++ {
		n.set(i, route)
	}
	return nil
}
