package router

import (
	"pi-auto/costs"
	"pi-auto/frontier"
	"pi-auto/internal/enum"
)

// A Strategy is the rule by which a turn's mode becomes a point.
type Strategy uint8

// The strategies.
const (
	// Value lets the mode say what quality is worth, and looks across the whole frontier.
	Value Strategy = iota
	// Bands picks inside the mode's band of quality.
	Bands
)

var strategyNames = []string{"value", "bands"}

func (s Strategy) String() string { return strategyNames[s] }

// Names lists the strategies' names.
func (Strategy) Names() []string { return strategyNames }

// MarshalText returns the strategy's name.
func (s Strategy) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a strategy's name.
func (s *Strategy) UnmarshalText(text []byte) error {
	return enum.Parse(s, "strategy", strategyNames, text)
}

// Worth returns the price of 100 points of quality in a mode, in the edition's cost unit.
func (r *Router) Worth(mode frontier.Mode) float64 { return r.worth[mode] }

// The share of a benchmark task that one turn is.
const turnShare = float64(costs.RequestsPerTurn) / frontier.TaskRequests

// An Offer is what one turn on a route is expected to bring and to cost, in the edition's cost unit.
type Offer struct {
	Route
	// Benefit is the turn's estimated quality at the mode's worth.
	Benefit, Bill float64
}

func (o Offer) net() float64 { return o.Benefit - o.Bill }

// offer prices a turn at this context's size. It pays for the cache write unless route finds warm's cache.
func (r *Router) offer(request *Request, need *Need, route, warm Route, mode frontier.Mode) Offer {
	hit := 0
	if warm.Point != nil && route.sharesCache(warm.Key, warm.Level) {
		hit = min(need.ContextTokens, request.Previous.Cache.Tokens)
	}
	prices := &route.Prices
	if !route.Priced || !prices.Listed() {
		prices = &typicalPrices
	}
	share := prices.GrowingTurn(need.ContextTokens, hit) / prices.Task()
	return Offer{
		Route:   route,
		Benefit: frontier.Estimate(route.Quality, turnShare) / 100 * r.worth[mode] * turnShare,
		Bill:    route.Cost(need.Now) * need.scarcity(route.Endpoint) * share,
	}
}

var typicalPrices = costs.Prices{Rates: typicalShape}

// offers appends the workhorse, and each stronger point up to the one that the mode's worth would buy for a
// whole task. Nothing is offered when no point that can serve has a price.
func (r *Router) offers(buffer []Offer, request *Request, need *Need, warm Route, mode frontier.Mode) []Offer {
	var points [32]frontier.Point
	front := r.frontierOf(points[:0], need, need.servedBy)
	first := frontier.BestValue(front, r.worth[frontier.Low])
	if first < 0 {
		return buffer
	}
	last := max(first, frontier.BestValue(front, r.worth[mode]))
	offerAt := func(i int) Offer {
		return r.offer(request, need, r.Points[front[i].Index].Route(need.Thinking), warm, mode)
	}
	for i := first; i <= last; i++ {
		buffer = append(buffer, offerAt(i))
	}
	// A model that charges more for a large context can then be dearer than a stronger one.
	for i := last + 1; i < len(front) && len(buffer[0].Prices.Tiers) > 0; i++ {
		if offer := offerAt(i); offer.Bill <= buffer[0].Bill && offer.Point != warm.Point {
			buffer = append(buffer, offer)
		}
	}
	return buffer
}

// usableWarm returns the warm route if the cache rule is on. Otherwise it has no point.
func (r *Router) usableWarm(request *Request, need *Need) (warm Route) {
	if r.Config.CacheAware.Enabled {
		warm, _ = r.warmRoute(request, need)
	}
	return warm
}

// chooseByValue picks the offer that brings the most over its bill, if the value strategy has the say.
func (r *Router) chooseByValue(request *Request, need *Need, state *State) (Choice, bool) {
	if named := r.modeRoutes[state.Target]; !r.byValue(state) || named.Point != nil && need.servedBy(named.Point) {
		return Choice{}, false
	}
	if need.hasSides() {
		return r.chooseTwiceByValue(request, need, state)
	}
	var buffer [16]Offer
	warm := r.usableWarm(request, need)
	offers := r.offers(buffer[:0], request, need, warm, state.Target)
	if len(offers) == 0 {
		return Choice{}, false
	}
	best, how := offers[0], asWorkhorse
	for _, offer := range offers[1:] {
		if offer.net() > best.net() {
			best, how = offer, worthItsBill
		}
	}
	// However large the context, a warm point that is weaker than the workhorse is left.
	if warm.Point != nil && warm.Point != best.Point && warm.Quality >= offers[0].Quality {
		stay := r.offer(request, need, warm, warm, state.Target)
		down := best.Quality < warm.Quality
		if stay.net() >= best.net() || down && r.tooLittleForADowngrade(request, state, stay.Bill-best.Bill) {
			return Choice{Route: warm, How: stayedWarm}, true
		}
	}
	return r.suited(Choice{Route: best.Route, How: how}, need, state.Grade.Work, need.servedBy), true
}
