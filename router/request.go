package router

import (
	"time"

	"pi-auto/classifier"
	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/enum"
	"pi-auto/pi"
	"pi-auto/router/quota"
)

// Reason says why a request is made.
type Reason uint8

// The reasons, named as Pi names them.
const (
	// UserTurn is the first request after the user wrote.
	UserTurn Reason = iota
	// Continuation follows tool results.
	Continuation
	// Retry repeats a request that its provider failed.
	Retry
	// Direct is outside the conversation, such as a compaction.
	Direct
)

var reasonNames = []string{"user", "continuation", "retry", "direct"}

func (r Reason) String() string { return reasonNames[r] }

// UnmarshalText reads a reason's name.
func (r *Reason) UnmarshalText(text []byte) error { return enum.Parse(r, "reason", reasonNames, text) }

// A Request is everything that is known at the moment of a decision.
type Request struct {
	Reason Reason
	// Now is the clock. Hour windows are read in its zone.
	Now     time.Time
	History difficulty.History
	// Thinking is the session's level. The zero value is medium.
	Thinking pi.Level
	// Pin is obeyed only until a model has answered.
	Pin difficulty.Pin
	// Verdict, if set, replaces the heuristic score.
	Verdict *classifier.Verdict
	// Previous is the latest response on this branch, if any.
	Previous  Previous
	State     State
	Cooldowns quota.Cooldowns
}

// Previous is who answered last, and what that left in the prompt cache.
type Previous struct {
	// Model is "provider/id".
	Model string
	Level pi.Level
	// Cache is zero once the context has been compacted.
	Cache costs.Cache
}

// StateVersion is the format of a State in a session file.
const StateVersion = 1

// State is what one decision passes to the next. It changes only when a turn
// starts or moves, because Pi stores every change in the session.
type State struct {
	Version int `json:"version"`
	// Turn counts user turns, from 1.
	Turn  int      `json:"turn"`
	Model string   `json:"model"`
	Level pi.Level `json:"thinkingLevel"`
	// Since is the turn in which the point last changed.
	Since int `json:"since"`
	// Target is the mode that the turn aims at, and Position the floor's place in it.
	Target   frontier.Mode `json:"targetMode"`
	Position float64       `json:"position,omitempty"`
	Score    float64       `json:"score"`
	// FollowUp is set when the turn's prompt was a short one after the first.
	FollowUp bool           `json:"followUp,omitempty"`
	Pin      difficulty.Pin `json:"pin,omitempty"`
	// Classified is set when Verdict is the classifier's for this turn.
	Classified bool               `json:"classified,omitempty"`
	Verdict    classifier.Verdict `json:"verdict,omitzero"`
	// Retries counts the turn's moves to a fallback.
	Retries int `json:"retries,omitempty"`
}

func (s *State) goal() Goal {
	return Goal{Mode: s.Target, Position: s.Position, Profile: s.Verdict.Profile}
}

// A Decision is where a request goes, and the state to pass to the next one.
type Decision struct {
	Choice
	State State
	// Cause is what set State.Target.
	Cause Cause
}

// Cause says what set a decision's target mode.
type Cause uint8

// The causes.
const (
	Scored Cause = iota
	Classified
	Pinned
	FollowedUp
	Escalated
	Capped
	Continued
	FailedOver
	OutsideTurn
)
