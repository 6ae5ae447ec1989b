package serve

import (
	"cmp"
	"fmt"
	"strings"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/difficulty"
	"pi-auto/internal/suggest"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/subagent"
)

type subagentParams struct {
	Agent     subagent.Agent `json:"agent"`
	TaskChars int            `json:"taskChars"`
	// Fork is set when the subagent starts with the conversation up to Leaf.
	Fork bool   `json:"fork"`
	Leaf string `json:"leaf"`
	subagent.Terms
	// Stance is the one chosen for this session, if any.
	Stance *subagent.Stance `json:"profile"`
}

func (s *server) dispatcher(profile *subagent.Stance) (*subagent.Dispatcher, router.Need, error) {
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

type subagentResult struct {
	Model string `json:"model"`
	// Level is left out for the parent's own model, which the subagent is to keep.
	Level model.Level `json:"thinkingLevel,omitempty"`
}

func (s *server) subagent(p *subagentParams) (subagentResult, error) {
	dispatcher, need, err := s.dispatcher(p.Stance)
	if err != nil {
		return subagentResult{}, err
	}
	parent, _ := s.tree.At(p.Leaf)
	p.Hold = cmp.Or(p.Hold, parent.Hold.Model)
	if p.Fork {
		need.ContextTokens, need.HasImage = parent.History.ContextTokens(), parent.History.HasImage
	}
	p.Agent.TaskTokens = difficulty.Content{Chars: p.TaskChars}.Tokens()
	decision, err := dispatcher.DecideUnder(&p.Agent, &p.Terms, need)
	if err != nil {
		return subagentResult{}, err
	}
	s.subagents = s.subagents.With(decision)
	if decision.Inherited != "" {
		return subagentResult{Model: decision.Inherited}, nil
	}
	if need.Cooldown(decision.Endpoint) != nil {
		s.notice(fmt.Sprintf("%s keeps its model, but %s", decision.Agent, need.Describe(decision.Endpoint)))
	}
	s.noticeOnce(decision.Detour)
	return subagentResult{decision.Key, decision.Level}, nil
}

type keptResult struct {
	Model string `json:"model,omitempty"`
}

// kept names the model that the session's subagents must stay on, if there is one.
func (s *server) kept(terms *subagent.Terms) (keptResult, error) {
	dispatcher, _, err := s.dispatcher(nil)
	if err != nil {
		return keptResult{}, err
	}
	return keptResult{dispatcher.Kept(terms)}, nil
}

type policyParams struct {
	subagentParams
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
	dispatcher, need, err := s.dispatcher(p.Stance)
	if err != nil {
		return policyResult{}, err
	}
	page := &render.Page{}
	switch verb {
	case "", "status":
		if _, page, err = render.Tiers(dispatcher, need); err == nil {
			render.AddModels(page, dispatcher.Router, need)
			render.AddCooldowns(page, need.Cooldowns, s.now)
			addKept(page, dispatcher.Kept(&p.Terms))
		}
	case "profile":
		page.Line("The profile in this session is %s. The choices are %s.", dispatcher.Config.Stance, strings.Join(subagent.Balanced.Names(), ", "))
	case "cooldowns":
		render.AddCooldowns(page, need.Cooldowns, s.now)
	case "explain":
		p.Agent.Name = argument
		page, err = s.explain(dispatcher, need, &p.subagentParams)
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
func (s *server) explain(dispatcher *subagent.Dispatcher, need router.Need, p *subagentParams) (*render.Page, error) {
	if p.Agent.Name == "" {
		page := &render.Page{}
		page.Line("Subagents routed in this session: %d. `/model-policy explain NAME` explains one.", len(s.subagents))
		for _, past := range s.subagents {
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
	if past, found := s.subagents.Latest(p.Agent.Name); found {
		page.Section("")
		page.Line("Its last run went to %s: %s", past, past.Reason())
	}
	return page, nil
}
