package claude

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"pi-auto/canonical"
	"pi-auto/conversation"
	"pi-auto/costs"
	"pi-auto/difficulty"
	host "pi-auto/hosts/claude"
	"pi-auto/model"
	"pi-auto/pi/catalog"
	"pi-auto/router/quota"
	"pi-auto/transcript"
)

// An Answer is how a step went.
type Answer struct {
	// Ticket is zero when there is only Unpaid to report.
	Ticket  Ticket `json:"ticket"`
	AgentID string `json:"agentId"`
	// Unpaid is how far Claude Code's own count of dollars has risen since the last answer. Unlike Usage, it takes in
	// side calls, replies that were cut short and faster service.
	Unpaid float64 `json:"unpaid"`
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
	if a.Usage == nil && a.Unpaid <= 0 {
		return News{}, nil
	}
	event := transcript.Event{Model: cmp.Or(a.Ticket.Model, s.target.Model, keyOf(s.place.SessionModel))}
	if a.Usage != nil {
		if event.Usage = a.Usage.Tokens(); a.Usage.Model != "" {
			event.Model = keyOf(a.Usage.Model)
			s.setAside(a, event.Model)
		}
	}
	event.Bill.Total = max(a.Unpaid, 0)
	if err := s.charge(a, &event); err != nil {
		return News{}, err
	}
	if a.Usage != nil && a.AgentID == "" && a.Compaction == nil {
		event.Kind, event.Level = transcript.Response, a.Ticket.ThinkingLevel
		if s.target.Model != "" && !sameModel(s.target.Model, event.Model) {
			s.target = conversation.Target{Model: event.Model, ThinkingLevel: event.Level}
		}
	}
	s.add(event)
	for i := 0; i < a.ToolCalls && a.AgentID == ""; i++ {
		s.add(transcript.Event{Kind: transcript.ToolResult})
	}
	return News{Status: s.status()}, nil
}

// charge stores the plan's windows, and books the answer. Only an answer shows who pays, so the ticket is made out
// again for the first, and after a change of sign-in.
func (s *Session) charge(a *Answer, event *transcript.Event) error {
	windows := host.Readings(a.RateLimits, s.Now)
	sighting := quota.SightingOf(host.Plan, windows, s.Now)
	if err := s.Workspace.Readings().Record(&sighting, s.Now); err != nil {
		s.NoticeOnce("a plan's reading was not stored: " + err.Error())
	}
	receipt := conversation.Receipt{Ticket: a.Ticket.Ticket, Usage: event.Usage, Logged: event.Bill.Total}
	receipt.Model, receipt.Heard = s.priced(event.Model), true
	account, before := &s.Workspace.Account, s.Workspace.Account
	if account.Heard, account.Subscribed = true, len(windows) > 0; *account != before || a.Ticket.At.IsZero() {
		receipt.Ticket.At = cmp.Or(receipt.Ticket.At, s.Now)
		s.Reissue(&receipt.Ticket, receipt.Model)
	}
	if a.Ticket.OnPlan && receipt.Ticket.Cash && !account.Subscribed {
		s.NoticeOnce("this session's answers show no subscription, so it is on an API key and counts as cash")
	}
	return s.Charge(&receipt)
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
	s.NoticeOnce(refused + " did not answer, so " + s.place.SessionModel + " did. It is left out for ten minutes")
	s.restoreAt = s.Now.Add(10 * time.Minute)
	s.offer(slices.DeleteFunc(slices.Clone(s.pool), func(m model.Model) bool { return sameModel(m.Key(), refused) }))
	maps.DeleteFunc(s.agents, func(_ string, target conversation.Target) bool { return target.Model == refused })
}

// sameModel takes a dated id for its alias.
func sameModel(a, b string) bool { return nameOf(a) == nameOf(b) }

func nameOf(key string) string {
	return canonical.NameOf("", strings.TrimPrefix(key, host.Provider+"/")).Own
}

// priced returns a model with its list prices, also under a cloud's id for it.
func (s *Session) priced(key string) model.Model {
	m, known := s.find(key)
	if !known {
		m = model.Model{Provider: host.Provider, ID: strings.TrimPrefix(key, host.Provider+"/")}
		m.Cost, _ = catalog.ListPrices(nameOf(key))
	}
	// Claude Code prices a model that it does not know as another, and no model of its is free.
	if !m.Cost.Listed() {
		m.Cost.Input = costs.Smallest
	}
	return m
}
