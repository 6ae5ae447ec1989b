package router

import (
	"cmp"

	json "github.com/goccy/go-json"

	"pi-auto/classifier"
	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/model"
)

// StateVersion is the format of a State in a session file. In version 1, a pin that named a model was also
// the only record of the hold.
const StateVersion = 2

// State is what one decision passes to the next. It changes only when a turn
// starts or moves, because Pi stores every change in the session.
type State struct {
	Version int `json:"version"`
	// Turn counts user turns, from 1.
	Turn  int         `json:"turn"`
	Model string      `json:"model"`
	Level model.Level `json:"thinkingLevel"`
	// Since is the turn in which the point last changed.
	Since int `json:"since"`
	// Target is the mode that the turn aims at, and Position the floor's place in it.
	Target   frontier.Mode `json:"targetMode"`
	Position float64       `json:"position,omitempty"`
	// Banded is set when more than sizes chose the target, which then names a band under any strategy.
	Banded bool    `json:"banded,omitempty"`
	Score  float64 `json:"score"`
	// FollowUp is set when the turn's prompt was a short one after the first.
	FollowUp bool           `json:"followUp,omitempty"`
	Pin      difficulty.Pin `json:"pin,omitempty"`
	// Held is the mode that was held when the turn was last routed.
	Held difficulty.Pin `json:"held,omitempty"`
	// Effort, if set, replaces Level in this turn. Retried is set when the turn is a second or later try.
	Effort  model.Level `json:"effort,omitempty"`
	Retried bool        `json:"retried,omitempty"`
	// HandedDown is set once the turn has gone to a cheaper model after its first edit.
	HandedDown bool `json:"handedDown,omitempty"`
	// Classified is set when Grade is the classifier's for this turn.
	Classified bool             `json:"classified,omitempty"`
	Grade      classifier.Grade `json:"verdict,omitzero"`
	// Retries counts the moves to a fallback since a model last answered.
	Retries int `json:"retries,omitempty"`
}

// pinnedMode returns the mode that the user has asked for, in this turn's prompt or as a hold.
func (s *State) pinnedMode() (frontier.Mode, bool) {
	if s.Pin == "" && s.Held == "" {
		return 0, false
	}
	return cmp.Or(s.Pin, s.Held).Mode()
}

func (r *Router) byValue(s *State) bool { return r.Config.Strategy == Value && !s.Banded }

func (r *Router) goalOf(s *State) Goal {
	goal := Goal{Mode: s.Target, Position: s.Position, Work: s.Grade.Work}
	_, goal.pinned = s.pinnedMode()
	if r.byValue(s) {
		goal.Kind = BestValue
	}
	return goal
}

// ParseState reads a state as a session stores it. Another router's is no state.
func ParseState(stored []byte) (State, bool) {
	if len(stored) == 0 {
		return State{}, false
	}
	var state State
	if json.Unmarshal(stored, &state) != nil || state.Version < 1 || state.Version > StateVersion {
		return State{}, false
	}
	state.Version = StateVersion
	return state, true
}
