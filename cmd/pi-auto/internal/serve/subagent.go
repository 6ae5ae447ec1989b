package serve

import (
	"strings"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/conversation"
	"pi-auto/internal/suggest"
	"pi-auto/router"
	"pi-auto/router/subagent"
)

type keptResult struct {
	Model string `json:"model,omitempty"`
}

// kept names the model that the session's subagents must stay on, if there is one.
func (s *server) kept(terms *subagent.Terms) (keptResult, error) {
	dispatcher, _, err := s.Dispatcher(nil)
	if err != nil {
		return keptResult{}, err
	}
	return keptResult{dispatcher.Kept(terms)}, nil
}

type policyParams struct {
	conversation.SubagentQuery
	Args string `json:"args"`
}

type policyResult struct {
	Text string `json:"text"`
	// Stance is the one that the extension is to keep for the session.
	Stance *subagent.Stance `json:"profile,omitempty"`
}

// policyCommand answers /model-policy.
func (s *server) policyCommand(p *policyParams) (policyResult, error) {
	verb, argument, _ := strings.Cut(strings.TrimSpace(p.Args), " ")
	if argument = strings.TrimSpace(argument); verb == "profile" && argument != "" {
		p.Stance = new(subagent.Stance)
		if err := p.Stance.UnmarshalText([]byte(argument)); err != nil {
			return policyResult{}, err
		}
	}
	dispatcher, need, err := s.Dispatcher(p.Stance)
	if err != nil {
		return policyResult{}, err
	}
	page := &render.Page{}
	switch verb {
	case "", "status":
		if _, page, err = render.Tiers(dispatcher, need); err == nil {
			render.AddModels(page, dispatcher.Router, need)
			render.AddCooldowns(page, need.Cooldowns, s.Now)
			addKept(page, dispatcher.Kept(&p.Terms))
		}
	case "profile":
		choices := strings.Join(subagent.Balanced.Names(), ", ")
		page.Line("The profile in this session is %s. The choices are %s.", dispatcher.Config.Stance, choices)
	case "cooldowns":
		render.AddCooldowns(page, need.Cooldowns, s.Now)
	case "explain":
		p.Agent.Name = argument
		page, err = s.explain(dispatcher, need, &p.SubagentQuery)
	default:
		err = suggest.Unknown("command", verb, []string{"status", "profile", "explain", "cooldowns"})
	}
	if err != nil {
		return policyResult{}, err
	}
	return policyResult{page.String(), p.Stance}, nil
}

func addKept(page *render.Page, model string) {
	if model != "" {
		page.Section("")
		page.Line("The tiers are not in use: this session's subagents stay on %s.", model)
	}
}

// explain shows an agent's decision as it would be now, or without a name the latest decisions.
func (s *server) explain(
	dispatcher *subagent.Dispatcher, need router.Need, p *conversation.SubagentQuery,
) (*render.Page, error) {
	if p.Agent.Name == "" {
		page := &render.Page{}
		page.Line("Subagents routed in this session: %d. `/model-policy explain NAME` explains one.", len(s.Subagents()))
		for _, past := range s.Subagents() {
			page.Line("  %s (%s): %s", past.Agent, past.Tier, past)
		}
		return page, nil
	}
	decision, err := dispatcher.DecideUnder(&p.Agent, &p.Terms, need)
	if err != nil {
		return nil, err
	}
	page := &render.Page{}
	if decision.Inherited != "" {
		page.Line("%s inherits %s: %s", decision.Agent, decision.Inherited, decision.Reason())
	} else {
		page = render.SubagentPage(&decision, need)
	}
	if past, found := s.Subagents().Latest(p.Agent.Name); found {
		page.Section("")
		page.Line("Its last run went to %s: %s", past, past.Reason())
	}
	return page, nil
}
