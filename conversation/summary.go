package conversation

import (
	"time"

	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/figure"
	"pi-auto/model"
	"pi-auto/router"
)

// A Target is a route in JSON.
type Target struct {
	Model         string      `json:"model"`
	ThinkingLevel model.Level `json:"thinkingLevel"`
}

func (t Target) String() string { return t.Model + ":" + t.ThinkingLevel.String() }

// A Priced is a route with its point's figures. Unknown ones are null.
type Priced struct {
	Target
	Mode    string        `json:"mode"`
	Quality figure.Figure `json:"quality"`
	Cost    figure.Figure `json:"cost"`
}

// TargetOf returns a route's JSON.
func TargetOf(route router.Route) Target { return Target{route.Key, route.Level} }

// PricedOf returns a route with its figures at now.
func PricedOf(route router.Route, now time.Time) Priced {
	return Priced{TargetOf(route), route.ModeName(), figure.Figure(route.Quality), figure.Figure(route.Cost(now))}
}

// PricedList is PricedOf for each route.
func PricedList(routes []router.Route, now time.Time) []Priced {
	list := make([]Priced, len(routes))
	for i, route := range routes {
		list[i] = PricedOf(route, now)
	}
	return list
}

// A Summary is a turn's decision as programs and logs are given it. It holds no prompt text.
type Summary struct {
	Priced
	TargetMode frontier.Mode      `json:"targetMode"`
	Score      float64            `json:"score"`
	Signals    difficulty.Signals `json:"signals"`
	Source     string             `json:"source"`
	Reason     string             `json:"reason"`
	Fallbacks  []Priced           `json:"fallbacks"`
}

// SummaryOf sums a decision up.
func SummaryOf(r *router.Router, request *router.Request, d router.Decision) Summary {
	return Summary{
		Priced:     PricedOf(d.Route, request.Now),
		TargetMode: d.State.Target,
		Score:      d.State.Score,
		Signals:    request.History.Signals(),
		Source:     r.Edition.Name,
		Reason:     r.Reason(request, d),
		Fallbacks:  PricedList(r.FallbacksOf(request, d), request.Now),
	}
}
