package router

import (
	"errors"
	"fmt"
	"slices"

	"pi-auto/classifier"
	"pi-auto/difficulty"
	"pi-auto/frontier"
)

// Decide returns where a request goes.
func (r *Router) Decide(request *Request) (Decision, error) {
	decision := Decision{State: request.State}
	need := r.NeedOf(request)
	var err error
	startsTurn := request.Reason == UserTurn || request.Reason != Direct && request.State.Turn == 0
	if startsTurn {
		r.setTarget(request, &need, &decision)
	}
	switch name := request.Hold.After(decision.State.Pin).Model; {
	case name != "":
		err = r.decideNamed(name, request, &decision)
	case request.Reason == Direct:
		err = r.decideDirect(request, &need, &decision)
	case startsTurn:
		err = r.chooseFor(request, &need, &decision)
	default:
		err = r.continueTurn(request, &need, &decision)
	}
	if err != nil {
		return Decision{}, err
	}
	moves := request.Reason != Direct && decision.How != keptForTurn
	if state := &decision.State; moves && (state.Model != decision.Key || state.Level != decision.Level) {
		state.Model, state.Level, state.Since = decision.Key, decision.Level, state.Turn
	}
	return decision, nil
}

// NeedOf returns what a request asks of the point that is to serve it.
func (r *Router) NeedOf(request *Request) Need {
	need := Need{
		Now: request.Now, ContextTokens: request.History.ContextTokens(), HasImage: request.History.HasImage,
		Thinking: request.Thinking, Reserve: r.Config.Host.ReserveTokens, outgrown: request.Failures.Outgrown,
	}
	if request.Reason != Direct && request.History.Turn.Requests > 0 {
		need.caller = request.Previous.Model
	}
	if r.Config.Quota.Enabled {
		need.Cooldowns = request.Cooldowns
	}
	// The previous window matters only to a context that could outgrow an ordinary one.
	if need.ContextTokens+need.reserve() > ordinaryWindow {
		if previous := r.byKey[request.Previous.Model]; previous != nil {
			need.previousWindow = previous.Window
		}
	}
	return need
}

func (r *Router) setTarget(request *Request, need *Need, d *Decision) {
	before, signals := &request.State, request.History.Signals()
	state := &d.State
	*state = State{
		Version: StateVersion, Turn: before.Turn + 1, Model: before.Model, Level: before.Level, Since: before.Since,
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

	if pin := pinOf(request); pin != "" {
		state.Pin, state.FollowUp, d.Cause = pin, false, byPin
		if mode, ok := pin.Mode(); ok {
			state.Target, state.Position, state.Banded = mode, 0.5, true
		}
		return
	}
	if r.Config.FollowUp && state.FollowUp {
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

func (r *Router) continueTurn(request *Request, need *Need, d *Decision) error {
	state := &d.State
	d.Cause = continued
	// A fallback has answered. Work that an extension starts can go on for hours with no new turn.
	if request.Reason == Continuation && request.Previous.Model == state.Model {
		state.Retries = 0
	}
	current, known := r.routeOf(state.Model, state.Level)
	if !known {
		return r.chooseFor(request, need, d)
	}
	if request.Reason == Retry {
		if next, ok := r.failover(request, need, state, current); ok {
			d.Choice, d.Cause = Choice{Route: next}, FailedOver
			state.Retries++
			return nil
		}
	}

	// Only a failure of its own moves a turn off a cooling point.
	serves := need.obstacles(current.Endpoint)&^coolingDown == 0
	r.adjustTarget(request, need, current, d)
	if serves && d.Cause == continued {
		d.Choice = Choice{Route: current, How: keptForTurn}
		return nil
	}
	if err := r.chooseFor(request, need, d); err != nil {
		return err
	}
	pointless := d.Cause == escalated &&
		(d.Quality <= current.Quality || current.Mode >= state.Target && d.How != fromModeModels)
	if serves && (pointless || need.obstacles(d.Endpoint) != 0) {
		d.Choice = Choice{Route: current, How: keptForTurn}
	}
	return nil
}

// adjustTarget applies escalation and the context cap to a turn under way.
func (r *Router) adjustTarget(request *Request, need *Need, current Route, d *Decision) {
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

func (r *Router) chooseFor(request *Request, need *Need, d *Decision) error {
	var ok bool
	if d.Choice, ok = r.chooseByValue(request, need, &d.State); ok {
		most := r.highestMode(need.ContextTokens)
		if d.Mode <= most {
			return nil
		}
		d.confine(most, byCap)
	}
	if d.Choice, ok = r.Choose(need, r.goalOf(&d.State)); !ok {
		return r.NoPoints()
	}
	if weighed, ok := r.weighCache(request, need, &d.State, d.Choice); ok && weighed.Stay {
		d.Choice = Choice{Route: weighed.Warm, How: stayedWarm}
	}
	return nil
}

func (r *Router) decideDirect(request *Request, need *Need, d *Decision) error {
	d.Cause = outsideTurn
	// Such a call shares no cache with the conversation, so only the bands strategy keeps it on the warm point.
	goal := Goal{Kind: BestValue}
	if r.Config.Strategy == Bands {
		if warm, ok := r.warmRoute(request, need); ok {
			d.Choice = Choice{Route: warm, How: stayedWarm}
			return nil
		}
		goal.Kind = Cheapest
	}
	var ok bool
	if d.Choice, ok = r.Choose(need, goal); !ok {
		return r.NoPoints()
	}
	return nil
}

// NoPoints is the error that says why nothing can be picked automatically.
func (r *Router) NoPoints() error {
	switch {
	case len(r.Endpoints) == 0:
		return errors.New("no model is available; run /login in Pi, or give --models")
	case !slices.ContainsFunc(r.Endpoints, func(e *Endpoint) bool { return !e.Filtered }):
		return errors.New("modelFilter leaves no model in the pool")
	}
	return fmt.Errorf(
		"no allowed model has a score in %s; run /login in Pi for another provider, "+
			"set capabilitySource to an edition that `pi-auto frontier` names, "+
			`or give a model an "intelligence" or a "capabilityMode" under modelOverrides`,
		r.Edition.Name,
	)
}
