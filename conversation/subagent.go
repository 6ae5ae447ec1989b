package conversation

import (
	"cmp"
	"fmt"

	"pi-auto/difficulty"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/subagent"
)

// A SubagentQuery describes a subagent that is about to start.
type SubagentQuery struct {
	Agent     subagent.Agent `json:"agent"`
	TaskChars int            `json:"taskChars"`
	// Fork is set when the subagent starts with the conversation up to Leaf.
	Fork bool   `json:"fork"`
	Leaf string `json:"leaf"`
	subagent.Terms
	// Stance is the one chosen for this session, if any.
	Stance *subagent.Stance `json:"profile"`
}

// Dispatcher reads the config again, and returns the tiers under it. A stance, if given, replaces the file's.
func (c *Conversation) Dispatcher(stance *subagent.Stance) (*subagent.Dispatcher, router.Need, error) {
	r, err := c.Reload()
	if err != nil {
		return nil, router.Need{}, err
	}
	dispatcher, warnings, err := c.Workspace.Dispatcher(r, stance)
	if err != nil {
		return nil, router.Need{}, err
	}
	c.NoticeOnce(warnings...)
	return dispatcher, c.Need(r), nil
}

// A SubagentRoute is the answer to a SubagentQuery.
type SubagentRoute struct {
	Model string `json:"model"`
	// Level is left out for the parent's own model, which the subagent is to keep.
	Level model.Level `json:"thinkingLevel,omitempty"`
}

// RouteSubagent gives a subagent its model.
func (c *Conversation) RouteSubagent(q *SubagentQuery) (SubagentRoute, error) {
	dispatcher, need, err := c.Dispatcher(q.Stance)
	if err == nil {
		err = c.Workspace.Consent(c.router, c.Agreed)
	}
	if err != nil {
		return SubagentRoute{}, err
	}
	parent, _ := c.tree.At(q.Leaf)
	q.Hold = cmp.Or(q.Hold, parent.Hold.Model)
	if q.Fork {
		need.ContextTokens, need.HasImage = parent.History.ContextTokens(), parent.History.HasImage
	}
	q.Agent.TaskTokens = difficulty.Content{Chars: q.TaskChars}.Tokens()
	decision, err := dispatcher.DecideUnder(&q.Agent, &q.Terms, need)
	if err != nil {
		return SubagentRoute{}, err
	}
	c.subagents = c.subagents.With(decision)
	if decision.Inherited != "" {
		return SubagentRoute{Model: decision.Inherited}, nil
	}
	if need.Cooldown(decision.Endpoint) != nil {
		c.notice(fmt.Sprintf("%s keeps its model, but %s", decision.Agent, need.Describe(decision.Endpoint)))
	}
	named := q.Hold != "" || dispatcher.Config.Agents[q.Agent.Name].Model != ""
	c.tellOfSideWork(c.router, &need, decision.Endpoint, named)
	c.NoticeOnce(decision.Detour)
	return SubagentRoute{decision.Key, decision.Level}, nil
}

// Subagents returns the latest decisions about subagents.
func (c *Conversation) Subagents() subagent.History { return c.subagents }
