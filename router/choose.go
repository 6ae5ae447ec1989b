package router

import (
	"fmt"
	"math"
	"slices"

	"pi-auto/classifier"
	"pi-auto/frontier"
	"pi-auto/model"
)

// A Goal is what to look for among the points that can serve.
type Goal struct {
	Mode frontier.Mode
	// Position is the place of the quality floor in the mode's band, from 0 to 1.
	Position float64
	Work     classifier.Work
	Kind     GoalKind
	// pinned is set when the user asked for the mode, so that no pacing steps down from it.
	pinned bool
}

// GoalKind selects how a Goal is met.
type GoalKind uint8

// The kinds of goal.
const (
	// withinMode is the router's own pick: modeModels, else the floor and willingness.
	withinMode GoalKind = iota
	// BestOfMode ignores cost inside the mode.
	BestOfMode
	// Cheapest ignores the mode, and takes the cheapest point that is not useless.
	Cheapest
	// BestValue is modeModels, else the workhorse.
	BestValue
	// bestValueOfMode is what the mode's own worth would buy for a whole task.
	bestValueOfMode
)

// A Choice is a route with the rule that picked it.
type Choice struct {
	Route
	How How
	// Rule is the step of the pick, when How is FromFrontier.
	Rule frontier.Rule
}

// How says which part of the router settled a choice.
type How uint8

// The ways that a choice is settled.
const (
	fromFrontier How = iota
	fromModeModels
	byWork
	cheapestUsable
	stayedWarm
	keptForTurn
	Named
	asWorkhorse
	worthItsBill
	asNextTry
	withMoreEffort
	steppedDown
)

// UsableQuality is the least quality worth giving even trivial work to.
func (r *Router) UsableQuality() float64 { return r.Edition.Bands[frontier.Medium] / 2 }

// Choose returns the point for a goal. If none can serve, it chooses among those
// that come nearest; it fails only if the need accepts no point at all.
func (r *Router) Choose(need *Need, goal Goal) (Choice, bool) {
	if choice, ok := r.chooseAmong(need, goal, need.servedBy); ok {
		return choice, true
	}
	mildest, found := shortfall{}, false
	consider := func(point *Point) {
		if s := need.shortfall(point.Endpoint); need.accepts(point) && (!found || s.milder(mildest)) {
			mildest, found = s, true
		}
	}
	for _, point := range r.Points {
		consider(point)
	}
	if named := r.modeRoute(goal); named.Point != nil {
		consider(named.Point)
	}
	return r.chooseAmong(need, goal, func(point *Point) bool {
		return need.accepts(point) && !mildest.milder(need.shortfall(point.Endpoint))
	})
}

// modeRoute returns the modeModels entry for a goal. When the tables rate
// nothing in the pool, the entries are all there is, so the nearest one is borrowed.
func (r *Router) modeRoute(goal Goal) Route {
	if len(r.Points) > 0 {
		if goal.Kind != withinMode && goal.Kind != BestValue {
			return Route{}
		}
		return r.modeRoutes[goal.Mode]
	}
	var nearest Route
	for mode, route := range r.modeRoutes {
		if route.Point != nil {
			if nearest = route; mode >= int(goal.Mode) {
				break
			}
		}
	}
	return nearest
}

func (r *Router) chooseAmong(need *Need, goal Goal, usable func(*Point) bool) (Choice, bool) {
	if named := r.modeRoute(goal); named.Point != nil && usable(named.Point) {
		return Choice{Route: named.In(need.Thinking), How: fromModeModels}, true
	}
	if need.hasSides() {
		return r.chooseTwice(need, goal, usable)
	}
	var buffer [32]frontier.Point
	front := r.frontierOf(buffer[:0], need, usable)
	if len(front) == 0 {
		return Choice{}, false
	}
	if goal.Kind == Cheapest {
		usable := frontier.Reaching(front, r.UsableQuality())
		return Choice{Route: r.Points[usable.Index].Route(need.Thinking), How: cheapestUsable}, true
	}
	picked, rule := frontier.Pick(front, r.aimOf(goal))
	if need.Funds != nil && !goal.pinned && need.surcharge(r.Points[picked.Index]) > 0 {
		if lower := r.stepDown(front, picked, need, goal.Mode); lower != picked && goal.Kind < Cheapest {
			return Choice{Route: r.Points[lower.Index].Route(need.Thinking), How: steppedDown}, true
		}
	}
	// Whoever asks for low does not want to pay more than for an ordinary turn.
	if goal.pinned && goal.Mode == frontier.Low && r.Config.Strategy == Value {
		if at := frontier.BestValue(front, r.worth[frontier.Low]); at >= 0 && front[at].Cost < picked.Cost {
			goal.Kind = BestValue
		}
	}
	choice := Choice{Route: r.Points[picked.Index].Route(need.Thinking), Rule: rule}
	if goal.Kind == BestValue || goal.Kind == bestValueOfMode {
		worth := r.worth[frontier.Low]
		if goal.Kind == bestValueOfMode {
			worth = r.worth[goal.Mode]
		}
		if at := frontier.BestValue(front, worth); at >= 0 {
			choice = Choice{Route: r.Points[front[at].Index].Route(need.Thinking), How: asWorkhorse}
		}
	}
	return r.suited(choice, need, goal.Work, usable), true
}

// suited returns the choice, or the point of its mode that is better at a kind of work.
func (r *Router) suited(choice Choice, need *Need, work classifier.Work, usable func(*Point) bool) Choice {
	if work == classifier.Balanced {
		return choice
	}
	if suited := r.bestSuited(need, work, choice.Point, usable); suited != choice.Point {
		return Choice{Route: suited.Route(need.Thinking), How: byWork}
	}
	return choice
}

func (r *Router) frontierOf(buffer []frontier.Point, need *Need, usable func(*Point) bool) []frontier.Point {
	if need.Funds != nil {
		return r.scarceFrontier(buffer, need, usable)
	}
	keep := func(point frontier.Point) bool { return usable(r.Points[point.Index]) }
	return frontier.Of(buffer, r.ranked(need.Now), keep)
}

// aimOf returns a goal in the edition's own figures.
func (r *Router) aimOf(goal Goal) frontier.Aim {
	aim := frontier.Aim{
		Mode:        goal.Mode,
		Floor:       r.Edition.Bands.Floor(goal.Mode, goal.Position),
		Willingness: r.willingness[goal.Mode],
	}
	if goal.Kind == BestOfMode {
		aim.Floor = math.Inf(1)
	}
	return aim
}

// In returns a route whose level may be left open as it runs in a session at that level.
func (r Route) In(thinking model.Level) Route {
	if r.Level == model.NoLevel {
		return r.Route(thinking)
	}
	return r
}

// ForMode resolves a model that a config names for a mode's work. The filter
// still applies. Without a level it takes the model's measured effort nearest
// to the mode, or leaves the level open.
func (r *Router) ForMode(ref string, mode frontier.Mode) (Route, error) {
	e, level, err := r.Find(ref)
	if err != nil {
		return Route{}, err
	}
	if e.Filtered {
		return Route{}, fmt.Errorf("%s is barred by modelFilter", e.Key)
	}
	var route Route
	if level != model.NoLevel {
		route = e.At(level)
	}
	if len(e.points) == 0 {
		route.Point = r.rater.standIn(e, r.Edition.Bands.Typical(mode))
	} else if level == model.NoLevel {
		above := slices.IndexFunc(e.points, func(point *Point) bool { return point.Mode > mode })
		switch {
		case above < 0:
			route.Point = e.points[len(e.points)-1]
		case above > 0 && e.points[above-1].Mode == mode:
			route.Point = e.points[above-1]
		default:
			route.Point = e.points[above]
		}
	}
	return route, nil
}
