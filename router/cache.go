package router

import (
	"math"

	"pi-auto/model"
)

// A Weighing compares staying on the warm point with switching to another.
type Weighing struct {
	Warm Route
	// The expected dollars for a turn, either way.
	StayBill, SwitchBill float64
	Stay                 bool
}

// weighCache applies the cache rule to a draft choice. It returns false when
// there is nothing to weigh.
func (r *Router) weighCache(request *Request, need *Need, state *State, draft Choice) (Weighing, bool) {
	settings := &r.Config.CacheAware
	if !settings.Enabled {
		return Weighing{}, false
	}
	warm, ok := r.warmRoute(request, need)
	if !ok || warm.Mode < state.Target || warm.Key == draft.Key && warm.Level == draft.Level {
		return Weighing{}, false
	}
	// A warm cache keeps no work on cash that a plan would take.
	if need.sideOf(warm.Endpoint) != need.sideOf(draft.Endpoint) {
		return Weighing{}, false
	}
	// A mode that the user asks for is obeyed, even where a stronger model is warm.
	if _, pinned := state.pinnedMode(); pinned && warm.Mode > draft.Mode {
		return Weighing{}, false
	}
	down := draft.Quality < warm.Quality
	// The user's choice for a mode gives way only to a point that is stronger as well as cheaper.
	if draft.How == fromModeModels && !down {
		return Weighing{}, false
	}
	w := Weighing{
		Warm:       warm,
		StayBill:   turnBill(request, need, warm, warm),
		SwitchBill: turnBill(request, need, draft.Route, warm),
	}
	w.Stay = w.StayBill <= w.SwitchBill
	if down {
		w.Stay = r.tooLittleForADowngrade(request, state, w.StayBill-w.SwitchBill)
	}
	return w, true
}

// tooLittleForADowngrade reports whether a move to a weaker point comes too soon, or saves too little.
func (r *Router) tooLittleForADowngrade(request *Request, state *State, saving float64) bool {
	settings := &r.Config.CacheAware
	tooSoon := request.Reason == UserTurn && state.Since > 0 && state.Turn-state.Since < settings.MinTurnsBetweenSwitches
	return tooSoon || !(saving > settings.DowngradeMarginUsd)
}

// turnBill prices a turn on route, at the pace of work that the warm point set.
func turnBill(request *Request, need *Need, route, warm Route) float64 {
	if !route.Priced {
		return math.Inf(1)
	}
	hit := 0
	if route.sharesCache(warm.Key, warm.Level) {
		hit = min(need.ContextTokens, request.Previous.Cache.Tokens)
	}
	factor := route.Factor(need.Now) * need.scarcity(route.Endpoint)
	return route.Prices.Turn(need.ContextTokens, hit) * route.Appetite / warm.Appetite * factor
}

// warmRoute returns the previous point if its cache is warm and it can serve.
func (r *Router) warmRoute(request *Request, need *Need) (Route, bool) {
	previous := &request.Previous
	warm, known := r.routeOf(previous.Model, previous.Level)
	if !known || need.obstacles(warm.Endpoint) != 0 || !need.affords(warm.Endpoint) || !need.onItsSide(warm.Endpoint) {
		return Route{}, false
	}
	if !r.stillWarm(request, warm.Endpoint) {
		return Route{}, false
	}
	return warm, true
}

// routeOf returns the route that a model and level stand for, and whether the
// router could have picked it itself. A model that is not in the pool has no route.
func (r *Router) routeOf(key string, level model.Level) (Route, bool) {
	for _, named := range &r.modeRoutes {
		if named.Point != nil && named.Key == key &&
			(named.Level == level || named.Level == model.NoLevel && named.runsAt(level)) {
			return named.In(level), true
		}
	}
	e := r.byKey[key]
	if e == nil {
		return Route{}, false
	}
	for _, point := range e.points {
		if point.runsAt(level) {
			return point.Route(level), e.automatic()
		}
	}
	return e.At(level), false
}

func (p *Point) runsAt(level model.Level) bool {
	return p.Effort == level || p.Effort == model.NoLevel || level == model.NoLevel
}
