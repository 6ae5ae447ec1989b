package router

import "slices"

// failover returns the fallback for a turn whose point has failed, if it may move.
func (r *Router) failover(request *Request, need *Need, state *State, failed Route) (Route, bool) {
	settings := &r.Config.Quota
	if !settings.FailsOver() || state.Retries >= settings.MaxRetries {
		return Route{}, false
	}
	// The last move is no time to explore.
	if state.Retries > 0 && state.Retries == settings.MaxRetries-1 {
		if proven, ok := r.provenRoute(request, need); ok && proven.Endpoint != failed.Endpoint {
			return proven, true
		}
	}
	rule := FallbackRule{Most: 1, LastResort: true, Failures: request.doubts()}
	if next := r.Fallbacks(*need, r.goalOf(state), failed, rule); len(next) > 0 {
		return next[0], true
	}
	return Route{}, false
}

// provenRoute returns the route that answered last, unless anything has since told against it.
func (r *Router) provenRoute(request *Request, need *Need) (Route, bool) {
	route, known := r.routeOf(request.Previous.Model, request.Previous.Level)
	if !known || need.obstacles(route.Endpoint)&^coolingDown != 0 || need.Cooldowns.Failed(route.Key, need.Now) {
		return Route{}, false
	}
	failures := &request.Failures
	failed := slices.Contains(failures.Tried, route.Key) || slices.Contains(failures.Suspects, route.Key)
	return route, need.affords(route.Endpoint) && !failed
}

// doubts returns what has failed in a turn. A model whose try the user has turned down is the last to go back to.
func (r *Request) doubts() Failures {
	failures := r.Failures
	for _, try := range r.Rejected {
		failures.Suspects = append(slices.Clip(failures.Suspects), try.Model)
	}
	return failures
}
