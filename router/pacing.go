package router

import (
	"slices"

	"pi-auto/frontier"
)

// A side is the points that one of the two choices is made among, when the user has a plan.
type side uint8

const (
	bothSides side = iota
	onPlans
	offPlans
)

// hasSides reports whether a choice is to be made twice.
func (n *Need) hasSides() bool {
	return n.side == bothSides && n.Funds != nil && len(n.Funds.Plans) > 0
}

func (n Need) on(s side) *Need {
	n.side = s
	return &n
}

func (n *Need) sideOf(e *Endpoint) side {
	if n.OnPlan(e) {
		return onPlans
	}
	return offPlans
}

func (n *Need) onItsSide(e *Endpoint) bool { return n.side == bothSides || n.sideOf(e) == n.side }

// roomTilt makes a plan dearer than the roomiest one, by this much of the difference in their paces. It only breaks
// near ties, and no bill includes it, so it never moves work off a warm cache.
const roomTilt = 0.1

// scarceFrontier is the frontier of the need's side, with each cost raised by its scarcity.
func (r *Router) scarceFrontier(buffer []frontier.Point, need *Need, usable func(*Point) bool) []frontier.Point {
	// The points come cheapest first, so one that is no better and no less scarce than the last kept is beaten.
	best, leastFactor, roomiest := -1.0, 1.0, min(need.Funds.LeastPace(need.Now), slack)
	for _, ranked := range r.ranked(need.Now) {
		point := r.Points[ranked.Index]
		// All cash is as scarce as any other.
		noLessScarce := leastFactor == 1 || need.side == offPlans && point.Bills()
		if ranked.Quality <= best && noLessScarce || !need.onItsSide(point.Endpoint) {
			continue
		}
		factor := need.scarcity(point.Endpoint)
		if need.side == onPlans {
			pace, _ := need.pace(point.Endpoint)
			factor *= 1 + roomTilt*(min(pace, slack)-roomiest)
		}
		if ranked.Quality <= best && factor >= leastFactor || !usable(point) {
			continue
		}
		if ranked.Cost *= factor; ranked.Quality > best && ranked.Priced() {
			best, leastFactor = ranked.Quality, factor
		}
		buffer = append(buffer, ranked)
	}
	slices.SortFunc(buffer, frontier.Compare)
	return frontier.Of(buffer[:0], buffer, func(frontier.Point) bool { return true })
}

// surcharge is what scarcity adds to a point's cost.
func (n *Need) surcharge(point *Point) float64 {
	if scarcity := n.scarcity(point.Endpoint); scarcity > 1 && point.Priced {
		return point.Cost(n.Now) * (scarcity - 1)
	}
	return 0
}

// stepDown leaves a band's pick for a weaker point, where that spares more surcharge than the quality is worth.
func (r *Router) stepDown(front []frontier.Point, pick frontier.Point, need *Need, mode frontier.Mode) frontier.Point {
	value := func(p frontier.Point) float64 {
		return p.Quality/100*r.worth[mode] - need.surcharge(r.Points[p.Index])
	}
	best := pick
	for _, point := range front {
		if point.Quality < pick.Quality && point.Quality >= r.UsableQuality() && value(point) > value(best) {
			best = point
		}
	}
	return best
}

// outlay is what a task on a point takes from the user. Only here does a plan that is on pace count as free.
func (n *Need) outlay(point *Point) float64 {
	if n.OnPlan(point.Endpoint) {
		return n.surcharge(point)
	}
	return point.Cost(n.Now) * n.scarcity(point.Endpoint)
}

// leavesPlan reports whether the pick off the plans is the better one, at that outlay for a task.
func (r *Router) leavesPlan(need *Need, goal Goal, onPlan, other *Point, outlay float64) bool {
	// A pin is obeyed as far as either side can, whatever that costs.
	if reached, otherwise := min(onPlan.Mode, goal.Mode), min(other.Mode, goal.Mode); goal.pinned && reached != otherwise {
		return otherwise > reached
	}
	worth := r.worth[goal.Mode]
	if goal.Kind == BestValue || goal.Kind == Cheapest {
		// Sizes say little of a turn, so a higher mode counts only as it does for moving up from the workhorse.
		worth = max(r.worth[frontier.Low], worth*turnShare)
	}
	return (other.Quality-onPlan.Quality)/100*worth > outlay-need.outlay(onPlan)
}

// chooseTwice chooses among the plans and among the rest, and then between the two.
func (r *Router) chooseTwice(need *Need, goal Goal, usable func(*Point) bool) (Choice, bool) {
	onPlan, found := r.chooseAmong(need.on(onPlans), goal, usable)
	other, alternative := r.chooseAmong(need.on(offPlans), goal, usable)
	if !found || alternative && r.leavesPlan(need, goal, onPlan.Point, other.Point, need.outlay(other.Point)) {
		return other, alternative
	}
	return onPlan, true
}

// chooseTwiceByValue is chooseTwice for a turn. Leaving a plan must also pay for reading the history afresh.
func (r *Router) chooseTwiceByValue(request *Request, need *Need, state *State) (Choice, bool) {
	onPlan, found := r.chooseByValue(request, need.on(onPlans), state)
	other, alternative := r.chooseByValue(request, need.on(offPlans), state)
	switch {
	case !found:
		// A plan's model that has no price is no offer, and must still get its chance.
		_, unpriced := r.chooseAmong(need.on(onPlans), r.goalOf(state), need.servedBy)
		return other, alternative && !unpriced
	case alternative:
		bill := r.offer(request, need, other.Route, r.usableWarm(request, need), state.Target).Bill
		if r.leavesPlan(need, r.goalOf(state), onPlan.Point, other.Point, max(need.outlay(other.Point), bill/turnShare)) {
			return other, true
		}
	}
	return onPlan, true
}

// keepPace moves a turn under way off a point that has grown scarce. One long turn can spend a whole window.
func (r *Router) keepPace(request *Request, need *Need, d *Decision) {
	current, state := d.Route, &d.State
	spent := need.spentWindow(current.Endpoint) != nil
	if _, pinned := state.pinnedMode(); !spent && (need.surcharge(current.Point) == 0 || pinned || state.Retried) {
		return
	}
	next := *d
	if r.chooseFor(request, need, &next) != nil || next.Point == current.Point || !need.MetBy(next.Endpoint) {
		return
	}
	warm := r.usableWarm(request, need)
	bill := func(route Route) float64 { return r.offer(request, need, route, warm, state.Target).Bill }
	if spent || need.sideOf(next.Endpoint) != need.sideOf(current.Endpoint) || bill(next.Route) < bill(current) {
		d.Choice, d.Cause = next.Choice, Paced
	}
}
