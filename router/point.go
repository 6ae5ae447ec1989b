package router

import (
	"math"
	"time"

	"pi-auto/frontier"
	"pi-auto/model"
)

// Basis says where a point's quality comes from.
type Basis string

// The bases. An Unrated point is used only where the user names its model.
const (
	Measured       Basis = "measured"
	inheritedBasis Basis = "inherited"
	overrideBasis  Basis = "override"
	unratedBasis   Basis = "unrated"
)

// A Point is an endpoint at one effort.
type Point struct {
	*Endpoint
	// Effort is NoLevel for a point that runs at the session's level.
	Effort    model.Level
	Canonical string
	Basis     Basis
	// Quality is NaN for an Unrated point.
	Quality float64
	Mode    frontier.Mode
	// Appetite is how many tokens the point uses for a job, relative to other points.
	Appetite float64
	TPS      float64
	Scores   Scores

	// listCost is the cost before the user's coefficients, or +Inf if unknown.
	listCost float64
}

// Cost returns the point's cost on the edition's axis at now, or +Inf if unknown.
func (p *Point) Cost(now time.Time) float64 { return p.listCost * p.Factor(now) }

// Factor returns what the user's coefficients multiply prices by at now, in now's own zone.
func (e *Endpoint) Factor(now time.Time) float64 {
	if len(e.Coefficient.Windows) == 0 {
		return e.Coefficient.Base
	}
	return e.Coefficient.At(hourOf(now))
}

// Rated reports whether the point's quality is known.
func (p *Point) Rated() bool { return !math.IsNaN(p.Quality) }

// ModeName returns the point's mode, or "unrated".
func (p *Point) ModeName() string {
	if !p.Rated() {
		return string(unratedBasis)
	}
	return p.Mode.String()
}

// Route returns the point as it runs in a session whose own level is thinking.
func (p *Point) Route(thinking model.Level) Route {
	if p.Effort != model.NoLevel {
		return Route{p, p.Effort}
	}
	return Route{p, p.Levels.Clamp(thinking)}
}

// Ref returns the point as a config names it.
func (p *Point) Ref() string {
	if p.Effort == model.NoLevel {
		return p.Key
	}
	return p.Key + ":" + p.Effort.String()
}

// A Route is where a request goes: a point, and the level that it really runs at.
type Route struct {
	*Point
	Level model.Level
}

// atLevel returns the route's model at another level. A model that has no rated points keeps its figures.
func (r Route) atLevel(level model.Level) Route {
	if len(r.points) == 0 {
		return Route{r.Point, r.Levels.Clamp(level)}
	}
	return r.At(level)
}

// String returns "provider/id:level", as `pi --model` takes it.
func (r Route) String() string { return r.Key + ":" + r.Level.String() }

// sharesCache reports whether a request to r finds the cache that a request to model at level left.
func (r Route) sharesCache(key string, level model.Level) bool {
	return r.Key == key && (r.Level == level || level == model.NoLevel || r.Model.Compat.SupportsMidConvoEffort)
}

func hourOf(now time.Time) float64 {
	hour, minute, _ := now.Clock()
	return float64(hour) + float64(minute)/60
}

// nextMinute rounds an hour up to a value that hourOf can return.
func nextMinute(hour float64) float64 {
	minutes := int(math.Ceil(hour*60 - 1e-9))
	return float64(minutes/60) + float64(minutes%60)/60
}
