package router

import (
	"fmt"
	"math"
	"slices"
	"time"

	"pi-auto/classifier"
	"pi-auto/frontier"
	"pi-auto/model"
)

// A Comparison sets a router beside the one that the user's own config gives, to find where
// Config.Narrowing spends their money. It holds at any hour, so it is made once for a config.
type Comparison struct {
	Own, Narrowed *Router
}

// Compare returns the router's comparison with itself without Config.Narrowing.
func (r *Router) Compare() (Comparison, error) {
	if r.Config.Narrowing.Empty() {
		return Comparison{r, r}, nil
	}
	config := r.Config
	config.Narrowing = Filter{}
	pool := make([]model.Model, len(r.Endpoints))
	for i, e := range r.Endpoints {
		pool[i] = *e.Model
	}
	own, err := New(config, pool, r.library)
	return Comparison{own, r}, err
}

// Objection describes a modeModels entry that the narrowing displaces, or a pick
// or fallback that it makes dearer. It returns "" if there is none.
func (c Comparison) Objection() string {
	for mode, named := range c.Own.modeRoutes {
		if named.Point != nil && c.Narrowed.modeRoutes[mode].Point == nil {
			return fmt.Sprintf("it bars %s, your modeModels entry for %s", named.Key, frontier.Modes[mode])
		}
	}
	for _, goal := range c.goals() {
		objection := c.Search(func(need Need) ([]Route, []Route) { return c.picks(need, goal) })
		if objection != "" {
			return objection
		}
	}
	return ""
}

// Search describes a need under which the narrowing makes some work dearer, or returns "".
// picks returns that work's routes in pairs: with the user's own config, and with the narrowing.
func (c Comparison) Search(picks func(Need) (own, narrowed []Route)) string {
	for _, need := range c.occasions() {
		// The context grows each time until it pushes out one of the picks.
		for need.ContextTokens < math.MaxInt {
			own, narrowed := picks(need)
			outgrown := math.MaxInt
			for i := range own {
				if c.dearer(own[i], narrowed[i], need.Now) {
					return fmt.Sprintf("work that you would give to %s could go to %s", own[i], narrowed[i])
				}
				for _, route := range []Route{own[i], narrowed[i]} {
					if tokens := route.Window - need.reserve() + 1; tokens > need.ContextTokens {
						outgrown = min(outgrown, tokens)
					}
				}
			}
			need.ContextTokens = outgrown
		}
	}
	return ""
}

// occasions returns a need with and without an image for each stretch of the day that has its own prices.
func (c Comparison) occasions() (needs []Need) {
	var hours []float64
	for _, ranking := range slices.Concat(c.Own.rankings, c.Narrowed.rankings) {
		hours = append(hours, ranking.from)
	}
	slices.Sort(hours)
	reserve := c.Own.Config.Host.ReserveTokens
	for _, hour := range slices.Compact(hours) {
		now := time.Time{}.Add(time.Duration(math.Round(hour*60)) * time.Minute)
		needs = append(needs, Need{Now: now, Reserve: reserve}, Need{Now: now, Reserve: reserve, HasImage: true})
	}
	return needs
}

// goals returns one goal for each way that work can be picked.
func (c Comparison) goals() []Goal {
	goals := []Goal{{Kind: Cheapest}}
	for _, mode := range frontier.Modes {
		if c.Own.Config.Strategy == Value {
			goals = append(goals, Goal{Mode: mode, Kind: BestValue}, Goal{Mode: mode, Kind: bestValueOfMode})
		}
		goals = append(goals, Goal{Mode: mode, Kind: BestOfMode})
		for _, position := range c.positions(mode) {
			goals = append(goals, Goal{Mode: mode, Position: position})
		}
		for work := classifier.Coder; work <= classifier.Vision; work++ {
			goals = append(goals, Goal{Mode: mode, Work: work}, Goal{Mode: mode, Position: 1, Work: work})
		}
	}
	return goals
}

// positions returns the start of a mode's band, and the place just past each point in it.
// A pick changes only when the floor passes a point.
func (c Comparison) positions(mode frontier.Mode) []float64 {
	const justPast = 1e-9
	positions := []float64{0}
	for _, r := range []*Router{c.Own, c.Narrowed} {
		start, end := r.Edition.Bands.Floor(mode, 0), r.Edition.Bands.Floor(mode, 1)
		for _, point := range r.Points {
			if point.Mode == mode && end > start {
				positions = append(positions, (point.Quality-start)/(end-start)+justPast)
			}
		}
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

// picks pairs the routes that the two routers reach when the same models fail: first none, then
// the narrowed router's pick, then each of its fallbacks too.
func (c Comparison) picks(need Need, goal Goal) (own, narrowed []Route) {
	ownOrder := c.Own.order(need, goal)
	var failed []Route
	hasFailed := func(point *Point) bool {
		return slices.ContainsFunc(failed, func(route Route) bool { return route.Key == point.Key })
	}
	atFailedProvider := func(point *Point) bool {
		provider := point.Model.Provider
		return slices.ContainsFunc(failed, func(route Route) bool { return route.Model.Provider == provider })
	}
	for _, route := range c.Narrowed.order(need, goal) {
		if at := slices.IndexFunc(ownOrder, func(route Route) bool { return !hasFailed(route.Point) }); at >= 0 {
			own, narrowed = append(own, ownOrder[at]), append(narrowed, route)
		}
		if !c.Own.Config.Quota.Enabled {
			break
		}
		failed = append(failed, route)
		// Later turns pick afresh, while those models or their providers cool.
		for _, cooling := range []func(*Point) bool{hasFailed, atFailedProvider} {
			rest := need.And(func(point *Point) bool { return !cooling(point) })
			ownChoice, ownFound := c.Own.Choose(&rest, goal)
			if choice, found := c.Narrowed.Choose(&rest, goal); found && ownFound {
				own, narrowed = append(own, ownChoice.Route), append(narrowed, choice.Route)
			}
		}
	}
	return own, narrowed
}

// order returns the pick for a goal, and then its fallbacks.
func (r *Router) order(need Need, goal Goal) []Route {
	choice, ok := r.Choose(&need, goal)
	if !ok {
		return nil
	}
	return append([]Route{choice.Route}, r.Fallbacks(need, goal, choice.Route, FallbackRule{Most: UsualFallbacks})...)
}

// dearer reports whether narrowed may cost more than own. An unknown price may be any price.
func (c Comparison) dearer(own, narrowed Route, now time.Time) bool {
	if own.Key == narrowed.Key && own.Level == narrowed.Level {
		return false
	}
	usual := c.cost(own, now)
	return math.IsInf(usual, 1) || c.cost(narrowed, now) > usual
}

// cost prices a route in the user's own edition, since a narrowing can select one with another unit.
func (c Comparison) cost(route Route, now time.Time) float64 {
	e := c.Own.byKey[route.Key]
	if point := e.At(route.Level).Point; point.Rated() {
		return point.Cost(now)
	}
	return c.Own.rater.standIn(e, 0).Cost(now)
}
