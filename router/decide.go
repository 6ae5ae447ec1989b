package router

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"pi-auto/model"
)

// Decide returns where a request goes.
func (r *Router) Decide(request *Request) (Decision, error) {
	// The state names a point's own level, so that the point is still known when it runs at another.
	effort := cmp.Or(request.State.Effort, request.Hold.Level)
	if effort != model.NoLevel && request.Previous.Model == request.State.Model {
		plain := *request
		plain.Previous.Level, request = request.State.Level, &plain
	}
	decision := Decision{State: request.State}
	if err := r.decide(request, &decision); err != nil || request.Reason == Direct {
		return decision, err
	}
	state := &decision.State
	if decision.How != keptForTurn && (state.Model != decision.Key || state.Level != decision.Level) {
		state.Model, state.Level, state.Since = decision.Key, decision.Level, state.Turn
	}
	if effort = cmp.Or(state.Effort, request.Hold.Level); effort != model.NoLevel {
		decision.Route = decision.atLevel(effort)
	}
	return decision, nil
}

func (r *Router) decide(request *Request, d *Decision) error {
	need := r.NeedOf(request)
	startsTurn := request.Reason == UserTurn || request.Reason != Direct && request.State.Turn == 0
	switch {
	case startsTurn:
		r.setTarget(request, &need, d)
	case request.Reason != Direct:
		d.Cause = continued
		d.followHold(request.Hold.Pin)
	}
	retry := startsTurn && len(request.Rejected) > 0
	switch name := request.Hold.After(d.State.Pin).Model; {
	case name != "":
		if err := r.decideNamed(name, request, d); err != nil {
			return err
		}
		if err := need.Afford(d.Endpoint); err != nil || !retry {
			return err
		}
		return d.tryHarder(request.Rejected)
	case request.Reason == Direct:
		return r.decideDirect(request, &need, d)
	case retry:
		return r.decideRetry(request, &need, d)
	case startsTurn:
		return r.chooseFor(request, &need, d)
	}
	return r.continueTurn(request, &need, d)
}

// NeedOf returns what a request asks of the point that is to serve it.
func (r *Router) NeedOf(request *Request) Need {
	need := Need{
		Now: request.Now, ContextTokens: request.History.ContextTokens(), HasImage: request.History.HasImage,
		Thinking: request.Thinking, Reserve: r.Config.Host.ReserveTokens, outgrown: request.Failures.Outgrown,
		Funds: request.Funds,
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

func (r *Router) continueTurn(request *Request, need *Need, d *Decision) error {
	state := &d.State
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
			state.Retries, state.Effort = state.Retries+1, model.NoLevel
			return nil
		}
	}

	// Only a failure of its own moves a turn off a cooling point.
	affords := need.affords(current.Endpoint)
	serves := affords && need.obstacles(current.Endpoint)&^coolingDown == 0
	r.adjustTarget(request, need, current, d)
	if serves && d.Cause == continued {
		d.Choice = Choice{Route: current, How: keptForTurn}
		if r.handDown(request, need, d); need.Funds != nil && d.Cause == continued {
			r.keepPace(request, need, d)
		}
		return nil
	}
	if !affords {
		d.Cause, state.Effort = Paced, model.NoLevel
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
		return r.NoneFor(need)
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
		return r.NoneFor(need)
	}
	return nil
}

// NoneFor is the error that says why Choose found nothing for a need.
func (r *Router) NoneFor(need *Need) error {
	switch {
	case need.Funds != nil && need.Funds.CashStopped() && (len(r.Points) > 0 || len(r.Config.ModeModels) > 0):
		return need.Funds.Stop(need.Now)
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
