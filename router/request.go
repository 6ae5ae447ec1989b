package router

import (
	"time"

	"pi-auto/classifier"
	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/internal/enum"
	"pi-auto/model"
	"pi-auto/router/funds"
	"pi-auto/router/quota"
	"pi-auto/transcript"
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
	Thinking model.Level
	// Pin is the first word of a new turn's prompt, and lasts for that turn.
	Pin difficulty.Pin
	// Hold is what the user has fixed for the session.
	Hold difficulty.Hold
	// Rejected lists, oldest first, the tries of this turn that the user has turned down.
	Rejected []transcript.Try
	// Grade, if set, replaces the heuristic score.
	Grade *classifier.Grade
	// Work is the kind of work, for a turn that has no grade.
	Work classifier.Work
	// Previous is the latest response on this branch, if any.
	Previous  Previous
	State     State
	Cooldowns quota.Cooldowns
	// Funds is nil for a user who has neither a plan nor a budget.
	Funds    *funds.Funds
	Failures Failures
}

// Under puts the request under a need's cooldowns and funds.
func (r *Request) Under(need Need) { r.Cooldowns, r.Funds = need.Cooldowns, need.Funds }

// Previous is who answered last, and what that left in the prompt cache.
type Previous struct {
	// Model is "provider/id".
	Model string
	Level model.Level
	// Cache is zero once the context has been compacted.
	Cache costs.Cache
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
	graded
	byPin
	followedUp
	escalated
	byCap
	continued
	FailedOver
	outsideTurn
	retried
	HandedDown
	// Paced is a move in mid-turn for the sake of a plan or a budget.
	Paced
)
