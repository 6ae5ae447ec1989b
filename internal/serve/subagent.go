package serve

import (
	"fmt"
	"strings"

	"pi-auto/difficulty"
	"pi-auto/internal/render"
	"pi-auto/internal/suggest"
	"pi-auto/pi"
	"pi-auto/router"
	"pi-auto/router/subagent"
)

type subagentParams struct {
	Agent     subagent.Agent `json:"agent"`
	TaskChars int            `json:"taskChars"`
	// Fork is set when the subagent starts with the conversation up to Leaf.
	Fork bool   `json:"fork"`
	Leaf string `json:"leaf"`
	// Ceiling is the highest level that the subagent's settings allow.
	Ceiling pi.Level `json:"ceiling"`
	// Profile is the one chosen for this session, if any.
	Profile *subagent.Profile `json:"profile"`
}

func (s *server) dispatcher(profile *subagent.Profile) (*subagent.Dispatcher, router.Need, error) {
	r, err := s.reload()
	if err != nil {
		return nil, router.Need{}, err
	}
	dispatcher, warnings, err := s.Dispatcher(r, profile)
	if err != nil {
		return nil, router.Need{}, err
	}
	s.noticeOnce(warnings...)
	return dispatcher, s.need(r), nil
}

func (s *server) subagent(p *subagentParams) (render.Subagent, error) {
	dispatcher, need, err := s.dispatcher(p.Profile)
	if err != nil {
		return render.Subagent{}, err
	}
	if parent, _ := s.tree.At(p.Leaf); p.Fork {
		need.ContextTokens, need.HasImage = parent.History.ContextTokens(), parent.History.HasImage
	}
	p.Agent.TaskTokens = difficulty.Content{Chars: p.TaskChars}.Tokens()
	decision, err := dispatcher.Decide(&p.Agent, need)
	if err != nil {
		return render.Subagent{}, err
	}
	if p.Ceiling != pi.NoLevel && decision.Level > p.Ceiling {
		decision.Level = decision.Levels.AtMost(p.Ceiling)
	}
	if need.Cooldown(decision.Endpoint) != nil {
		s.notice(fmt.Sprintf("%s keeps its model, but %s", decision.Agent, need.Describe(decision.Endpoint)))
	}
	s.subagents = s.subagents.With(decision)
	return render.SubagentOf(&decision, need), nil
}

type policyParams struct {
	subagentParams
	Args string `json:"args"`
}

type policyResult struct {
	Text string `json:"text"`
	// Profile is the one that the extension is to keep for the session.
	Profile *subagent.Profile `json:"profile,omitempty"`
}

// policyCommand answers /model-policy.
func (s *server) policyCommand(p *policyParams) (policyResult, error) {
	verb, argument, _ := strings.Cut(strings.TrimSpace(p.Args), " ")
	if argument = strings.TrimSpace(argument); verb == "profile" && argument != "" {
		p.Profile = new(subagent.Profile)
		if err := p.Profile.UnmarshalText([]byte(argument)); err != nil {
			return policyResult{}, err
		}
	}
	dispatcher, need, err := s.dispatcher(p.Profile)
	if err != nil {
		return policyResult{}, err
	}
	page := &render.Page{}
	switch verb {
	case "", "status":
		if _, page, err = render.Tiers(dispatcher, need); err == nil {
			render.AddModels(page, dispatcher.Router, need)
			render.AddCooldowns(page, need.Cooldowns, s.now)
		}
	case "profile":
		page.Line("The profile in this session is %s. The choices are %s.", dispatcher.Policy.Profile, strings.Join(subagent.Balanced.Names(), ", "))
	case "cooldowns":
		render.AddCooldowns(page, need.Cooldowns, s.now)
	case "explain":
		p.Agent.Name = argument
		page, err = s.explain(dispatcher, need, &p.Agent)
	default:
		err = suggest.Unknown("command", verb, []string{"status", "profile", "explain", "cooldowns"})
	}
	if err != nil {
		return policyResult{}, err
	}
	return policyResult{page.String(), p.Profile}, nil
}

// explain shows an agent's decision as it would be now, or without a name the latest decisions.
func (s *server) explain(dispatcher *subagent.Dispatcher, need router.Need, agent *subagent.Agent) (*render.Page, error) {
	if agent.Name == "" {
		page := &render.Page{}
		page.Line("Subagents routed in this session: %d. `/model-policy explain NAME` explains one.", len(s.subagents))
		for _, past := range s.subagents {
			page.Line("  %s (%s): %s", past.Agent, past.Tier, past.Route)
		}
		return page, nil
	}
	decision, err := dispatcher.Decide(agent, need)
	if err != nil {
		return nil, err
	}
	page := render.SubagentPage(&decision, need)
	if past, found := s.subagents.Latest(agent.Name); found {
		page.Section("")
		page.Line("Its last run went to %s: %s", past.Route, past.Reason())
	}
	return page, nil
}
