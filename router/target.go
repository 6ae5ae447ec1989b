package router

import (
	"pi-auto/classifier"
	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/model"
)

func (r *Router) setTarget(request *Request, need *Need, d *Decision) {
	before, signals := &request.State, request.History.Signals()
	state := &d.State
	*state = State{
		Version: StateVersion, Turn: before.Turn + 1, Model: before.Model, Level: before.Level, Since: before.Since,
		Held:     request.Hold.Pin,
		Grade:    classifier.Grade{Work: request.Work},
		Score:    r.Config.Weights.Score(signals),
		FollowUp: before.Turn > 0 && signals.PromptLength < difficulty.ShortPrompt,
	}
	state.Target = difficulty.Bucket(state.Score)
	if grade := request.Grade; grade != nil {
		state.Classified, state.Banded, state.Grade = true, true, *grade
		state.Target, state.Score, d.Cause = grade.Mode, grade.Score, graded
	}
	state.Position = difficulty.Position(state.Target, state.Score)

	if state.Pin = pinOf(request); state.Pin != "" || state.Held != "" {
		state.FollowUp, d.Cause = false, byPin
		if mode, ok := state.pinnedMode(); ok {
			d.pin(mode)
		}
		return
	}
	// A hold that has just been released leaves nothing to follow.
	if r.Config.FollowUp && state.FollowUp && before.Held == "" {
		least := before.Target
		if before.FollowUp && least > frontier.Low {
			least--
		}
		if least > state.Target {
			d.retarget(least, followedUp)
			state.Banded = state.Banded || before.Classified && !before.FollowUp
		}
		// Value would drop a pin at the first "go ahead".
		if pinned, ok := before.Pin.Mode(); ok && r.Config.Strategy == Value && !state.Classified {
			state.Target, state.Position, state.Banded, d.Cause = pinned, before.Position, true, followedUp
		}
	}
	if most := r.highestMode(need.ContextTokens); state.Target > most {
		d.retarget(most, byCap)
	}
}

// pinOf returns the pin that counts. Steering a turn that is pinned to a mode does not end its pin.
func pinOf(request *Request) difficulty.Pin {
	if _, isMode := request.State.Pin.Mode(); isMode && request.Pin == "" && request.History.Turn.Steers {
		return request.State.Pin
	}
	return request.Pin
}

func (d *Decision) retarget(mode frontier.Mode, cause Cause) {
	d.State.Target, d.State.Position, d.Cause = mode, 0, cause
}

// midBand is where a pin aims.
const midBand = 0.5

func (d *Decision) pin(mode frontier.Mode) {
	d.confine(mode, byPin)
	d.State.Position = midBand
}

// followHold applies a mode that the user has held or released since the turn's last request.
func (d *Decision) followHold(held difficulty.Pin) {
	if state := &d.State; held != state.Held {
		state.Held = held
		if mode, ok := held.Mode(); ok {
			state.Pin, state.Effort = "", model.NoLevel
			d.pin(mode)
		}
	}
}

// confine is retarget for a setting that names a band under any strategy.
func (d *Decision) confine(mode frontier.Mode, cause Cause) {
	d.retarget(mode, cause)
	d.State.Banded = true
}

func (r *Router) highestMode(contextTokens int) frontier.Mode {
	if limit := r.Config.ContextCap; limit != nil && contextTokens > limit.AboveTokens {
		return limit.Mode
	}
	return frontier.Ultra
}

// adjustTarget applies escalation and the context cap to a turn under way.
func (r *Router) adjustTarget(request *Request, need *Need, current Route, d *Decision) {
	if d.State.Held != "" || d.State.Retried {
		return
	}
	band := d.State.Target
	if r.byValue(&d.State) {
		band = current.Mode
	}
	target := band
	if step := r.Config.Escalation; step != nil && request.History.Turn.Requests >= step.AfterRequests {
		target = max(target, step.Mode)
	}
	most := r.highestMode(need.ContextTokens)
	if pinned, ok := d.State.Pin.Mode(); ok {
		most = max(most, pinned)
	}
	switch target = min(target, most); {
	case target > band:
		d.confine(target, escalated)
	case target < band:
		d.confine(target, byCap)
	}
}
