// Package router picks a model and an effort for each request.
//
// New compiles a Config and a pool of models into a Router. Each model at its provider becomes an Endpoint,
// and each effort of it that has a score becomes a Point, with a quality and a cost. A Route is a point with
// the thinking level that it really runs at.
//
// A turn is a user's prompt with all the requests that follow it. The first Request of a turn sets a target
// mode, from its difficulty or from a pin. The Strategy then makes a point of that mode. Value starts from the
// workhorse, the best value for money, and moves up only where the gain is worth the turn's bill. Bands picks
// inside the mode's band of quality. Later requests keep that point unless something forces a move, such as a
// failure. The State carries all this from one Decision to the next.
//
// Turns, subagents and tasks share one search. A Need says what any point must meet to serve, a Goal says what
// to look for among those that do, and a FallbackRule says which may stand in for the first choice.
//
// Router.Decide reads no clock, file or environment: it takes its state as a value and returns the new one.
// A Router is safe for concurrent use.
package router

import (
	"slices"
	"strings"
	"time"

	"pi-auto/datasets"
	"pi-auto/frontier"
	"pi-auto/internal/parallel"
	"pi-auto/model"
)

// A Router is a config compiled against a pool. Its fields are for reading only.
type Router struct {
	Config  Config
	Edition *datasets.Edition
	// Endpoints are the pool's physical models, filtered ones too.
	Endpoints []*Endpoint
	// Points are those that can be picked automatically.
	Points []*Point

	library   datasets.Library
	rater     *rater
	overrides *overrideSet
	byKey     map[string]*Endpoint
	rankings  []ranking
	filterLog []string

	willingness [len(frontier.Modes)]float64
	worth       [len(frontier.Modes)]float64
	modeRoutes  [len(frontier.Modes)]Route
}

// A ranking is the points in frontier order, from an hour of the day until the next ranking's.
type ranking struct {
	from   float64
	points []frontier.Point
}

// New compiles config against the pool. The zero Library has the bundled editions.
func New(config Config, pool []model.Model, library datasets.Library) (*Router, error) {
	editions, bare, err := library.Select(config.CapabilitySource)
	if err != nil {
		return nil, err
	}
	r := &Router{Config: config, library: library, overrides: newOverrideSet(config.ModelOverrides)}
	r.Endpoints = newEndpoints(pool, r.overrides, &config.Host)
	r.filterLog = slices.Concat(config.ModelFilter.apply(r.Endpoints), config.Narrowing.narrow(r.Endpoints))
	markUnreachable(r.Endpoints, config.Host.CloudRegion)
	r.Edition = bestEdition(editions, r.Endpoints)
	r.rater = newRater(r.Edition, bare, config.Strategy == Value)
	parallel.Chunks(len(r.Endpoints), modelsPerJob, func(i int) { r.rater.rate(r.Endpoints[i]) })
	r.byKey = make(map[string]*Endpoint, len(r.Endpoints))
	for _, e := range r.Endpoints {
		r.byKey[e.Key] = e
		if e.automatic() {
			r.Points = append(r.Points, e.points...)
		}
	}
	r.rank()
	return r.WithRules(config.Rules), nil
}

// WithRules returns a router over the same points. It is much cheaper than New.
func (r *Router) WithRules(rules Rules) *Router {
	changed := *r
	changed.Config.Rules = rules
	changed.willingness = willingnessPerToken
	if r.Edition.PerTask {
		changed.willingness = willingnessPerTask
	}
	changed.worth = r.Edition.Worth()
	for _, mode := range frontier.Modes {
		if worth, given := rules.Worth[mode]; given {
			changed.worth[mode] = worth
		}
		if willingness, given := rules.Willingness[mode]; given {
			changed.willingness[mode] = willingness
		}
		changed.modeRoutes[mode] = Route{}
		if ref, given := rules.ModeModels[mode]; given {
			changed.modeRoutes[mode], _ = r.ForMode(ref, mode) // Warnings reports the error
		}
	}
	return &changed
}

// Library returns the editions that the router chose from.
func (r *Router) Library() datasets.Library { return r.library }

// Endpoint returns the pool's endpoint with exactly that key, or nil.
func (r *Router) Endpoint(key string) *Endpoint { return r.byKey[key] }

// Find returns the endpoint that "provider/id" or "provider/id:level" names,
// and the level if there is one.
func (r *Router) Find(ref string) (*Endpoint, model.Level, error) {
	if e, level := r.lookUp(ref); e != nil {
		return e, level, nil
	}
	return nil, model.NoLevel, r.unknownModel(ref)
}

// Has reports whether Find would succeed, without the work of a suggestion.
func (r *Router) Has(ref string) bool {
	e, _ := r.lookUp(ref)
	return e != nil
}

func (r *Router) lookUp(ref string) (*Endpoint, model.Level) {
	ref = strings.TrimSpace(ref)
	key, level := model.CutLevel(ref)
	if e := r.byKey[ref]; e != nil {
		return e, model.NoLevel
	}
	if e := r.byKey[key]; e != nil {
		return e, level
	}
	for _, e := range r.Endpoints {
		if strings.EqualFold(e.Key, key) {
			return e, level
		}
	}
	return nil, model.NoLevel
}

// rank sorts the points once for each stretch of the day in which costs stay the same.
func (r *Router) rank() {
	starts := []float64{0}
	for _, point := range r.Points {
		for _, window := range point.Coefficient.Windows {
			// To the minute, as hourOf is, which also bounds the number of rankings.
			starts = append(starts, nextMinute(window.Hours[0]), nextMinute(window.Hours[1]))
		}
	}
	slices.Sort(starts)
	for _, from := range slices.Compact(starts) {
		points := make([]frontier.Point, len(r.Points))
		for i, point := range r.Points {
			points[i] = frontier.Point{
				Quality: point.Quality,
				Cost:    point.listCost * point.Coefficient.At(from),
				Index:   int32(i),
				Mode:    point.Mode,
			}
		}
		slices.SortFunc(points, frontier.Compare)
		r.rankings = append(r.rankings, ranking{from, points})
	}
}

func (r *Router) ranked(now time.Time) []frontier.Point {
	at := len(r.rankings) - 1
	if at > 0 {
		for hour := hourOf(now); r.rankings[at].from > hour; {
			at--
		}
	}
	return r.rankings[at].points
}

// Frontier returns the points that no other beats at now, cheapest first,
// whatever the context and the cooldowns.
func (r *Router) Frontier(now time.Time) []*Point {
	return r.pointsOf(frontier.Of(nil, r.ranked(now), func(frontier.Point) bool { return true }))
}

func (r *Router) pointsOf(ranked []frontier.Point) []*Point {
	points := make([]*Point, len(ranked))
	for i, point := range ranked {
		points[i] = r.Points[point.Index]
	}
	return points
}
