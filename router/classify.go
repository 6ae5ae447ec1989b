package router

import (
	"pi-auto/classifier"
	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/model"
)

// classifierRoute returns the model that grades turns. It has no point when the classifier is off.
func (r *Router) classifierRoute() (Route, error) {
	if !r.Config.Classifier.Enabled || r.Config.ClassifierModel == "" {
		return Route{}, nil
	}
	route, err := r.ForMode(r.Config.ClassifierModel, frontier.Low)
	if err == nil && route.Level == model.NoLevel {
		route.Level = route.Levels.Clamp(model.Off)
	}
	return route, err
}

// ClassifierFor returns the model to ask about a turn whose draft decision is
// known, if asking is allowed and could change anything.
func (r *Router) ClassifierFor(request *Request, draft Decision) (Route, bool) {
	route, _ := r.classifierRoute() // Warnings reports the error
	if route.Point == nil || request.Reason != UserTurn || draft.Cause == byPin || draft.State.Retried {
		return Route{}, false
	}
	need := r.NeedOf(request)
	matters := draft.Key != request.Previous.Model
	if r.Config.Strategy == Value {
		matters = r.gradeMatters(request, &need, draft)
	}
	return route, matters && need.Cooldown(route.Endpoint) == nil && need.affords(route.Endpoint)
}

// gradeMatters reports whether some grade would move a turn to a cheaper point, or to a stronger one
// that is worth its bill. A grade knows that the turn is hard, so the gain is that of a whole task.
func (r *Router) gradeMatters(request *Request, need *Need, draft Decision) bool {
	graded, warm := *request, r.usableWarm(request, need)
	for _, mode := range frontier.Modes {
		graded.Grade = &classifier.Grade{Mode: mode, Score: difficulty.Middle(mode)}
		other, err := r.Decide(&graded)
		if err != nil || other.Route == draft.Route {
			continue
		}
		extra := r.offer(request, need, other.Route, warm, mode).Bill - r.offer(request, need, draft.Route, warm, mode).Bill
		if gain := max(other.Quality-draft.Quality, 0) / 100 * r.worth[mode]; !(extra > gain) {
			return true
		}
	}
	return false
}
