package router

import (
	"fmt"
	"slices"

	"pi-auto/frontier"
)

// Steps holds what a reader needs to check a new turn's decision by hand.
type Steps struct {
	// Dropped says why each endpoint that cannot serve was dropped.
	Dropped []string
	// Pacing says how plans and budgets bear on the choice.
	Pacing []string
	// Frontier is that of the points that are left.
	Frontier []*Point
	Aim      frontier.Aim
	// Retry is set if the choice was among the models that have not tried the turn. Then nothing below is.
	Retry bool
	// Draft is the choice before the cache rule, and DraftRule its reason.
	Draft     Choice
	DraftRule string
	// Offers are the turns that were weighed, if the value strategy had the say. Then Draft is empty.
	Offers []Offer
	// Cache is nil when the cache rule had nothing to weigh.
	Cache *Weighing
}

// Explain retraces the choice of a decision.
func (r *Router) Explain(request *Request, d Decision) Steps {
	need, goal := r.NeedOf(request), r.goalOf(&d.State)
	steps := Steps{Aim: r.aimOf(goal)}
	for _, e := range r.Endpoints {
		if e.automatic() && len(e.points) > 0 && need.obstacles(e) != 0 {
			steps.Dropped = append(steps.Dropped, need.Describe(e))
		}
	}
	steps.Pacing = r.pacingSteps(&need, d.Endpoint)
	if need.hasSides() {
		need.side = need.sideOf(d.Endpoint)
	}
	if steps.Retry = d.Cause == retried; steps.Retry {
		need = r.untried(need, request.Rejected)
	}
	if steps.Frontier = r.pointsOf(r.frontierOf(nil, &need, need.servedBy)); steps.Retry {
		return steps
	}
	if _, byValue := r.chooseByValue(request, &need, &d.State); byValue {
		warm := r.usableWarm(request, &need)
		steps.Offers = r.offers(nil, request, &need, warm, d.State.Target)
		if warm.Point != nil && !slices.ContainsFunc(steps.Offers, func(o Offer) bool { return o.Point == warm.Point }) {
			steps.Offers = append(steps.Offers, r.offer(request, &need, warm, warm, d.State.Target))
		}
	} else if draft, ok := r.Choose(&need, goal); ok {
		steps.Draft, steps.DraftRule = draft, r.HowChosen(draft, goal)
		if weighed, ok := r.weighCache(request, &need, &d.State, draft); ok {
			steps.Cache = &weighed
		}
	}
	return steps
}

func (r *Router) pacingSteps(need *Need, taken *Endpoint) (steps []string) {
	for _, e := range r.Endpoints {
		if factor := need.scarcity(e); factor > 1 && e.automatic() && len(e.points) > 0 && need.servedBy(e.points[0]) {
			payer := "cash"
			if need.OnPlan(e) {
				payer = "it"
			}
			step := fmt.Sprintf("%s, so %s counts at %.1f times the price", need.Scarcity(e), payer, factor)
			if !slices.Contains(steps, step) {
				steps = append(steps, step)
			}
		}
	}
	switch {
	case need.hasSides() && need.OnPlan(taken):
		steps = append(steps, "The pick among the plans, traced below, goes before any other model")
	case need.hasSides():
		steps = append(steps, "The pick outside the plans, traced below, goes before any plan's")
	}
	return steps
}
