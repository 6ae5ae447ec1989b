package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/conversation"
	"pi-auto/difficulty"
	host "pi-auto/hosts/claude"
	"pi-auto/model"
	"pi-auto/router/funds"
	"pi-auto/router/subagent"
	"pi-auto/transcript"
)

// A Step is a request that Claude Code is about to send.
type Step struct {
	// Model and Effort are what it would send by itself.
	Model  string      `json:"model"`
	Effort host.Effort `json:"effort"`
	// AsItIs asks only whether that may be sent, for a compaction or a fallback.
	AsItIs bool `json:"asItIs"`
	// First is set for the request that answers Prompt.
	First   bool   `json:"first"`
	Prompt  string `json:"prompt"`
	Context struct {
		Tokens int `json:"tokens"`
		// Window is that of the session's own model, by which Claude Code compacts.
		Window int `json:"window"`
	} `json:"context"`
	// Edited is set once the turn has changed a file.
	Edited bool `json:"edited"`
	// AskedFor is what the user has typed after /model since the last step. Claude Code may have refused it.
	AskedFor string `json:"askedFor"`
	// Unpaid and RateLimits are as in an Answer.
	Unpaid     float64          `json:"unpaid"`
	RateLimits []host.RateLimit `json:"rateLimits"`
	// These describe a subagent. AgentType is known at its first request, unless Claude Code runs it for itself.
	AgentID     string `json:"agentId"`
	AgentType   string `json:"agentType"`
	Description string `json:"description"`
}

// A Direction says what to do with a step.
type Direction struct {
	News
	// Model is left out if the request is to go as it is.
	Model  string      `json:"model,omitempty"`
	Effort model.Level `json:"effort,omitempty"`
	// Paid is set if what was unpaid has been charged.
	Paid bool `json:"paid,omitempty"`
	// Stop, if set, is why nothing may be sent.
	Stop        string  `json:"stop,omitempty"`
	MayFallBack bool    `json:"mayFallBack,omitempty"`
	Ticket      *Ticket `json:"ticket,omitempty"`
}

// A Ticket comes back with the answer.
type Ticket struct {
	conversation.Ticket
	conversation.Target
}

// A selection is a model's id and an effort.
type selection struct {
	id    string
	level model.Level
}

// Step directs a request. Whatever goes wrong, short of a spent budget, leaves it on Claude Code's own choice.
func (s *Session) Step(step *Step) (d Direction, _ error) {
	// A side call may have used up the budget. Until an answer has shown who pays, it waits for that.
	if step.Unpaid > 0 && s.Workspace.Account.Heard {
		_, err := s.Heard(&Answer{Unpaid: step.Unpaid, RateLimits: step.RateLimits})
		d.Paid = err == nil
	}
	own := conversation.Target{Model: keyOf(cmp.Or(step.Model, s.place.SessionModel))}
	own.ThinkingLevel = model.LevelNamed(string(step.Effort))
	var target conversation.Target
	var err error
	switch {
	case step.AsItIs:
	case step.AgentID == "":
		target, err = s.routeTurn(step, own, &d.News)
		s.target = target
	default:
		target, err = s.routeSubagent(step, own)
	}
	// A budget's refusal ends the turn. Any other error is only a reason not to route.
	_, stopped := errors.AsType[*funds.Stop](err)
	obstacle := err
	if stopped {
		obstacle = nil
	} else {
		err = nil
	}
	if step.AgentID == "" && !step.AsItIs {
		s.unrouted = obstacle != nil
	}
	d.Status = s.status()
	if target.Model == "" {
		target = own
	} else {
		_, d.Model, _ = strings.Cut(target.Model, "/")
		d.Effort = effortOf(target.ThinkingLevel)
		d.MayFallBack = target.Model != own.Model && s.place.Kept.Hold.Model == ""
		if target.Model == own.Model {
			d.Model = step.Model // with any mark of a larger window
		}
	}
	d.Ticket = &Ticket{Target: target}
	if err == nil {
		d.Ticket.Ticket, err = s.Admit(&conversation.Admission{Model: s.priced(target.Model)})
	}
	if err != nil {
		return Direction{News: d.News, Paid: d.Paid, Stop: s.refusal(err)}, nil
	}
	if obstacle != nil {
		s.NoticeOnce(fmt.Sprintf("work runs on the session's own model, %s: %v", s.place.SessionModel, obstacle))
	}
	return d, nil
}

func (s *Session) refusal(err error) string {
	text := "pi-auto: " + render.Clean(err.Error())
	if !s.Workspace.Account.Heard {
		text += `. If this session is on a subscription, set "plans": {"` + host.Plan + `": true}`
	}
	return text
}

// effortOf returns the nearest level that Claude Code knows, which has none below low.
func effortOf(level model.Level) model.Level {
	if level == model.NoLevel {
		return level
	}
	return max(level, model.Low)
}

// routeTurn returns no target if the request is to go as it is.
func (s *Session) routeTurn(step *Step, own conversation.Target, news *News) (conversation.Target, error) {
	pin := s.catchUp(step)
	if step.First {
		if !s.restoreAt.IsZero() && s.Now.After(s.restoreAt) {
			s.restoreAt = time.Time{}
			s.offer(host.Models())
		}
		s.Recount() // a turn that is not routed still counts
	}
	// An id that the catalogue lacks may be a cloud's, a gateway's or a private model's.
	if _, known := s.find(keyOf(s.place.SessionModel)); !known {
		return conversation.Target{}, errors.New("pi-auto does not know that model")
	}
	if news.Kept = s.noticeHand(step, own); s.place.Kept.Off {
		return conversation.Target{}, nil
	}
	routing, err := s.Route(&conversation.TurnQuery{
		Leaf: s.leaf(), Thinking: own.ThinkingLevel, State: s.state, Pin: pin,
		Unclassified: true, LeastWindow: step.Context.Window,
	})
	if err != nil {
		return conversation.Target{}, err
	}
	if routing.State != nil {
		s.state, err = json.Marshal(routing.State)
	}
	return routing.Target, err
}

// catchUp adds what has happened since the last answer, and returns a new turn's pin.
func (s *Session) catchUp(step *Step) (pin difficulty.Pin) {
	// After a resume or a restart of the program, only the size of what was said is known.
	if s.own.id == "" && step.Context.Tokens > 0 {
		s.add(transcript.Event{Kind: transcript.Notice, Size: difficulty.OfTokens(step.Context.Tokens)})
	}
	if step.First || s.own.id == "" {
		s.add(transcript.Event{Kind: transcript.Prompt, Text: step.Prompt, Size: difficulty.Content{Chars: len(step.Prompt)}})
		pin = s.pins[step.Prompt]
		delete(s.pins, step.Prompt)
		s.edited = false
	}
	if step.Edited && !s.edited {
		s.add(transcript.Event{Kind: transcript.ToolResult, Edited: true})
		s.edited = true
	}
	return pin
}

// noticeHand makes a hold of a model or an effort that the user has picked since the last step.
func (s *Session) noticeHand(step *Step, own conversation.Target) *Kept {
	before, hold := s.own, s.place.Kept.Hold
	s.own = selection{s.place.SessionModel, own.ThinkingLevel}
	askedFor := host.BareID(strings.ToLower(strings.TrimSpace(step.AskedFor)))
	switch {
	case s.place.Kept.Off:
		return nil
	case askedFor != "" && strings.Contains(s.own.id, askedFor), before.id != "" && before.id != s.own.id:
		hold = difficulty.Hold{Model: keyOf(s.own.id), Level: s.own.level}
		s.NoticeOnce("you picked " + s.own.id + ", so the session is held on it until /auto reset")
	// A request on Claude Code's fallback model has that model's usual effort.
	case before.id != "" && before.level != s.own.level && own.Model == keyOf(s.own.id):
		hold.Level = s.own.level
	default:
		return nil
	}
	return s.hold(hold)
}

func (s *Session) routeSubagent(step *Step, own conversation.Target) (conversation.Target, error) {
	target, running := s.agents[step.AgentID]
	_, known := s.find(keyOf(s.place.SessionModel))
	switch {
	case s.place.Kept.Off || !known:
		return conversation.Target{}, nil
	case running:
		return target, nil
	// It has a model of its own, from its definition or from the call.
	case own.Model != keyOf(s.place.SessionModel) && s.place.Kept.Hold.Model == "":
	// It repeats the conversation, whose cache is on the turn's model.
	case step.AgentType == "" || step.AgentType == "fork":
		target = s.target
	default:
		query := conversation.SubagentQuery{Leaf: s.leaf(), TaskChars: len(step.Prompt)}
		query.Agent = subagent.Agent{Name: step.AgentType, Description: step.Description}
		query.Parent.Model, query.Parent.Virtual = own.Model, true
		for i := range s.pool {
			if s.pool[i].Window() >= step.Context.Window || s.place.Kept.Hold.Model != "" {
				query.Scope = append(query.Scope, s.pool[i].Key())
			}
		}
		route, err := s.RouteSubagent(&query)
		if err != nil {
			return target, err
		}
		target = conversation.Target{Model: route.Model, ThinkingLevel: route.Level}
	}
	s.agents[step.AgentID] = target
	return target, nil
}
