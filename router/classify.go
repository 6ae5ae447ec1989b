package router

import (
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
	if route.Point == nil || request.Reason != UserTurn || draft.Cause == byPin || draft.Key == request.Previous.Model {
		return Route{}, false
	}
	need := r.NeedOf(request)
	return route, need.Cooldown(route.Endpoint) == nil
}
