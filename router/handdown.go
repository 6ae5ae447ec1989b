package router

import (
	"cmp"

	"pi-auto/difficulty"
)

// A turn that has made fewer requests than this is usually about to end.
const usualHandDownRequests = 4

// handDown gives the rest of a turn to a cheaper point, once the turn's own has made its first edit.
func (r *Router) handDown(request *Request, need *Need, d *Decision) {
	step, turn, state := r.Config.HandDown, &request.History.Turn, &d.State
	if step == nil || !turn.Edited || turn.Requests < cmp.Or(step.AfterRequests, usualHandDownRequests) {
		return
	}
	steered := state.Pin != "" || state.Retried || request.Hold != difficulty.Hold{}
	// Escalation would take the turn straight back.
	floor := r.Config.Escalation
	if steered || state.HandedDown || floor != nil && floor.Mode > step.To && turn.Requests >= floor.AfterRequests {
		return
	}
	next, ok := r.Choose(need, Goal{Mode: step.To, Position: midBand})
	if !ok || !need.MetBy(next.Endpoint) {
		return
	}
	if need.OnPlan(d.Endpoint) && need.IsCash(next.Endpoint) {
		return
	}
	warm, _ := r.warmRoute(request, need)
	if r.offer(request, need, next.Route, warm, step.To).Bill < r.offer(request, need, d.Route, warm, step.To).Bill {
		d.Choice, d.Cause, state.HandedDown = next, HandedDown, true
	}
}

// HandDownRequest is added to the instructions while handing down is on. A weaker model tends to stop early
// unless it finds a list of what is left.
const HandDownRequest = "Another model may take over this task after your first edit. Before you make that edit, " +
	"write a short checklist in your reply: each change that is still needed, and how to check the result. " +
	"If you find such a checklist in the current task, work through all of it before you stop."
