package router

import "slices"

// Failures is what a conversation's recent failures say about where not to go.
type Failures struct {
	// Tried lists the models that have failed since one last answered.
	Tried []string
	// Suspects lists, oldest first, those that failed in earlier turns that no model answered.
	Suspects []string
	// Outgrown is a window that the context is known to have overflowed, whatever its estimate says.
	Outgrown int
}

// failover returns the fallback for a turn whose point has failed, if it may move.
func (r *Router) failover(request *Request, need *Need, state *State, failed Route) (Route, bool) {
	settings := &r.Config.Quota
	if !settings.FailsOver() || state.Retries >= settings.MaxRetries {
		return Route{}, false
	}
	tried := []*Endpoint{failed.Endpoint}
	for _, key := range request.Failures.Tried {
		if e := r.byKey[key]; e != nil {
			tried = append(tried, e)
		}
	}
	// A fallback must take the conversation as it is. Pi can compact for one, and a cooling one may answer.
	tolerated := SmallWindow | Cooling | need.Obstacles(failed.Endpoint)&NoImages
	able := need.And(func(point *Point) bool {
		return !slices.Contains(tried, point.Endpoint) && need.Obstacles(point.Endpoint)&^tolerated == 0
	})

	// The last move is no time to explore.
	proven, known := r.routeOf(request.Previous.Model, request.Previous.Level)
	if state.Retries > 0 && state.Retries == settings.MaxRetries-1 && known && able.Accept(proven.Point) &&
		!slices.Contains(request.Failures.Suspects, proven.Key) && !need.Cooldowns.Failed(proven.Key, need.Now) &&
		need.Obstacles(proven.Endpoint)&SmallWindow == 0 {
		return proven, true
	}
	for suspects := request.Failures.Suspects; ; suspects = suspects[1:] {
		fresh := able.And(func(point *Point) bool {
			return !slices.Contains(suspects, point.Key) && !need.Cooldowns.Failed(point.Key, need.Now)
		})
		if next, ok := r.nextFallback(&fresh, state.goal(), tried); ok {
			return next, true
		}
		if nearest, ok := r.Choose(&fresh, state.goal()); ok {
			return nearest.Route, true
		}
		if len(suspects) == 0 {
			break
		}
	}
	nearest, ok := r.Choose(&able, state.goal())
	return nearest.Route, ok
}

const mostFallbacks = 3

// Fallbacks returns where to go, in order, if primary fails. Each can serve the need.
func (r *Router) Fallbacks(need Need, goal Goal, primary *Endpoint) (routes []Route) {
	for tried := []*Endpoint{primary}; len(routes) < mostFallbacks; {
		next, ok := r.nextFallback(&need, goal, tried)
		if !ok {
			break
		}
		routes, tried = append(routes, next), append(tried, next.Endpoint)
	}
	return routes
}

// nextFallback prefers a provider that has not been tried to another model of one that has.
func (r *Router) nextFallback(need *Need, goal Goal, tried []*Endpoint) (Route, bool) {
	choice, ok := r.chooseAmong(need, goal, func(point *Point) bool {
		sameProvider := func(e *Endpoint) bool { return e.Model.Provider == point.Model.Provider }
		return !slices.ContainsFunc(tried, sameProvider) && need.servedBy(point)
	})
	if !ok {
		choice, ok = r.chooseAmong(need, goal, func(point *Point) bool {
			return !slices.Contains(tried, point.Endpoint) && need.servedBy(point)
		})
	}
	return choice.Route, ok
}
