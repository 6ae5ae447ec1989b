package router

import "slices"

// A FallbackRule says who may stand in for a first choice that has failed or is cooling down. Turns,
// subagents and tasks share the search, and differ only in these terms.
type FallbackRule struct {
	// Most is how many fallbacks are wanted.
	Most int
	// NoDearer admits only usable points that cost no more than the first choice. It does not hold when
	// there are none and the first choice refuses the account, which no wait would mend.
	NoDearer bool
	// OtherProvider admits the first choice's siblings only once it has failed or is cooling.
	OtherProvider bool
	// EvenCooling offers a point that is cooling when no other will do.
	EvenCooling bool
	// LastResort offers what comes nearest when nothing can properly serve.
	LastResort bool
	Failures   Failures
}

// Failures is what a conversation's recent failures say about where not to go.
type Failures struct {
	// Tried lists the models that have failed since one last answered.
	Tried []string
	// Suspects lists, oldest first, those that failed in earlier turns that no model answered.
	Suspects []string
	// Outgrown is a window that the context is known to have overflowed, whatever its estimate says.
	Outgrown int
}

// UsualFallbacks is how many fallbacks a decision lists.
const UsualFallbacks = 3

// Fallbacks returns where to go, in order, in place of first.
func (r *Router) Fallbacks(need Need, goal Goal, first Route, rule FallbackRule) (routes []Route) {
	cooldown := need.Cooldown(first.Endpoint)
	admitted := need.And(r.admits(&need, first, &rule, cooldown != nil))
	tried := []*Endpoint{first.Endpoint}
	for _, key := range rule.Failures.Tried {
		if e := r.byKey[key]; e != nil {
			tried = append(tried, e)
		}
	}
	for len(routes) < rule.Most {
		next, ok := r.nextFallback(&admitted, goal, tried, &rule)
		if !ok {
			break
		}
		routes, tried = append(routes, next), append(tried, next.Endpoint)
	}
	switch {
	case len(routes) > 0:
		return routes
	case rule.NoDearer && cooldown != nil && cooldown.Refuses():
		rule.NoDearer = false
	case rule.EvenCooling:
		rule.EvenCooling, need.Cooldowns = false, nil
	default:
		return nil
	}
	return r.Fallbacks(need, goal, first, rule)
}

// admits returns the test that a rule sets for any fallback.
func (r *Router) admits(need *Need, first Route, rule *FallbackRule, cooling bool) func(*Point) bool {
	ceiling, floor := first.Cost(need.Now), min(r.UsableQuality(), first.Quality)
	siblings := !rule.OtherProvider || cooling || len(rule.Failures.Tried) > 0
	// Pi can compact for a fallback, and a cooling one may answer. It must take all else as it is.
	tolerated := smallWindow | coolingDown | need.obstacles(first.Endpoint)&noImages
	return func(point *Point) bool {
		switch {
		case !siblings && point.Model.Provider == first.Model.Provider:
			return false
		case rule.NoDearer && (point.Cost(need.Now) > ceiling || point.Quality < floor):
			return false
		}
		return !rule.LastResort || need.obstacles(point.Endpoint)&^tolerated == 0
	}
}

// nextFallback returns the best of the points that have not been tried.
func (r *Router) nextFallback(need *Need, goal Goal, tried []*Endpoint, rule *FallbackRule) (Route, bool) {
	if !rule.LastResort {
		return r.nextThatServes(need, goal, tried)
	}
	untried := need.And(func(point *Point) bool { return !slices.Contains(tried, point.Endpoint) })
	// The suspects are admitted one by one, and those that are cooling for a failure of their own last.
	suspects := rule.Failures.Suspects
	for admitted := 0; admitted <= len(suspects); admitted++ {
		fresh := untried.And(func(point *Point) bool {
			return !slices.Contains(suspects[admitted:], point.Key) && !need.Cooldowns.Failed(point.Key, need.Now)
		})
		if next, ok := r.nextThatServes(&fresh, goal, tried); ok {
			return next, true
		}
		if nearest, ok := r.Choose(&fresh, goal); ok {
			return nearest.Route, true
		}
	}
	nearest, ok := r.Choose(&untried, goal)
	return nearest.Route, ok
}

// nextThatServes prefers a provider that has not been tried to another model of one that has.
func (r *Router) nextThatServes(need *Need, goal Goal, tried []*Endpoint) (Route, bool) {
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

// CoolingLast moves the routes that are cooling down behind the others. If that changes which comes first,
// it returns what the user is to be told of the detour, which may be nothing.
func (n *Need) CoolingLast(routes []Route) (detour string) {
	rank := func(route Route) int { return int(n.obstacles(route.Endpoint) & coolingDown) }
	usual := routes[0]
	slices.SortStableFunc(routes, func(a, b Route) int { return rank(a) - rank(b) })
	return n.detour(usual, routes[0])
}
