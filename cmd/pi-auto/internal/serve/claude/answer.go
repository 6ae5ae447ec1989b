package claude

import (
	"maps"
	"slices"
	"strings"

	"pi-auto/canonical"
	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/conversation"
	"pi-auto/difficulty"
	host "pi-auto/hosts/claude"
	"pi-auto/model"
	"pi-auto/pi/catalog"
	"pi-auto/router/quota"
	"pi-auto/transcript"
)

// An Answer is how a step went.
type Answer struct {
	Ticket  Ticket `json:"ticket"`
	AgentID string `json:"agentId"`
	// Usage is nil if no model answered.
	Usage      *host.Usage      `json:"usage"`
	ToolCalls  int              `json:"toolCalls"`
	RateLimits []host.RateLimit `json:"rateLimits"`
	// Failed is the model that was asked first, if Claude Code's own had to stand in.
	Failed     string      `json:"failed"`
	Compaction *compaction `json:"compaction"`
}

type compaction struct {
	// Trigger is "precompute" for a summary that is kept for later.
	Trigger     string `json:"trigger"`
	TokensAfter int    `json:"tokensAfter"`
}

// Heard records an answer.
func (s *Session) Heard(a *Answer) (News, error) {
	if c := a.Compaction; c != nil && a.AgentID == "" && c.Trigger != "precompute" {
		s.add(transcript.Event{Kind: transcript.Compaction, Size: difficulty.OfTokens(c.TokensAfter)})
	}
	if a.Usage == nil {
		return News{}, nil
	}
	answered := a.Ticket.Model
	if a.Usage.Model != "" {
		answered = keyOf(a.Usage.Model)
	}
	s.setAside(a, answered)
	s.read(a)
	m, usage := s.priced(answered), a.Usage.Tokens()
	receipt := conversation.Receipt{Ticket: a.Ticket.Ticket, Usage: usage, Logged: m.Cost.Request(usage)}
	receipt.Model, receipt.Heard = m, true
	if err := s.Charge(&receipt); err != nil {
		return News{}, err
	}

	event := transcript.Event{Model: answered, Usage: usage, Bill: transcript.Bill{Total: receipt.Logged}}
	if a.AgentID != "" || a.Compaction != nil {
		s.add(event)
		return News{}, nil
	}
	event.Kind, event.Level = transcript.Response, a.Ticket.ThinkingLevel
	s.add(event)
	for range a.ToolCalls {
		s.add(transcript.Event{Kind: transcript.ToolResult})
	}
	if s.target.Model == "" {
		return News{}, nil
	}
	return News{Status: new(s.withTarget(s.FreshStatusLine()))}, nil
}

func (s *Session) withTarget(status string) string {
	return render.Clean(status + " · " + strings.TrimPrefix(s.target.String(), host.Provider+"/"))
}

// setAside takes a model out of the pool if it failed where the session's own answered, or if Claude Code put its
// own in its place, as it does for one that the user may not use.
func (s *Session) setAside(a *Answer, answered string) {
	own, refused := keyOf(s.place.SessionModel), a.Ticket.Model
	if a.Failed != "" {
		refused = keyOf(a.Failed)
	}
	if answered != own || sameModel(refused, own) {
		return
	}
	s.NoticeOnce(refused + " did not answer, so " + s.place.SessionModel + " did. It is left out until /auto reset")
	s.offer(slices.DeleteFunc(slices.Clone(s.pool), func(m model.Model) bool { return sameModel(m.Key(), refused) }))
	maps.DeleteFunc(s.agents, func(_ string, target conversation.Target) bool { return target.Model == refused })
}

// sameModel takes a dated id for its alias.
func sameModel(a, b string) bool { return nameOf(a) == nameOf(b) }

func nameOf(key string) string {
	return canonical.NameOf("", strings.TrimPrefix(key, host.Provider+"/")).Own
}

// read stores the plan's windows. A session's first answer is what shows who pays for it, so that one's ticket is
// made out again.
func (s *Session) read(a *Answer) {
	windows := host.Readings(a.RateLimits, s.Now)
	sighting := quota.SightingOf(host.Plan, windows, s.Now)
	if err := s.Workspace.Readings().Record(&sighting, s.Now); err != nil {
		s.NoticeOnce("a plan's reading was not stored: " + err.Error())
	}
	account, first := &s.Workspace.Account, !s.Workspace.Account.Heard
	if account.Heard, account.Subscribed = true, len(windows) > 0; first {
		s.Reissue(&a.Ticket.Ticket, s.priced(a.Ticket.Model))
	}
}

// priced returns a model with its list prices, also under a cloud's id for it.
func (s *Session) priced(key string) model.Model {
	m, known := s.find(key)
	if !known {
		m = model.Model{Provider: host.Provider, ID: strings.TrimPrefix(key, host.Provider+"/")}
		m.Cost, _ = catalog.ListPrices(nameOf(key))
	}
	return m
}
