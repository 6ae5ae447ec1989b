package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-auto/conversation"
	"pi-auto/model"
	"pi-auto/router"
)

// A Frontier is a pool's points.
type Frontier struct {
	Source  string           `json:"source"`
	Unit    string           `json:"costUnit"`
	Credit  string           `json:"credit"`
	Points  []FrontierPoint  `json:"points"`
	Skipped []router.Skipped `json:"skipped"`

	router *router.Router
}

// A FrontierPoint is one point of a pool.
type FrontierPoint struct {
	conversation.Priced
	Canonical  string       `json:"canonical"`
	OnFrontier bool         `json:"onFrontier"`
	Basis      router.Basis `json:"basis"`
	CostTier   string       `json:"costTier,omitempty"`
}

// FrontierOf lists a router's points, the cheapest first.
func FrontierOf(r *router.Router, now time.Time, thinking model.Level) *Frontier {
	view := &Frontier{
		Source:  r.Edition.Name,
		Unit:    r.Edition.Unit(),
		Credit:  r.Edition.Source.Credit,
		Points:  make([]FrontierPoint, len(r.Points)),
		Skipped: r.Skipped(),
		router:  r,
	}
	front := r.Frontier(now)
	for i, point := range r.Points {
		view.Points[i] = FrontierPoint{
			Priced:     conversation.PricedOf(point.Route(thinking), now),
			Canonical:  point.Canonical,
			OnFrontier: slices.Contains(front, point),
			Basis:      point.Basis,
			CostTier:   point.Override.CostTier.String(),
		}
	}
	slices.SortStableFunc(view.Points, func(a, b FrontierPoint) int {
		return cmp.Or(cmp.Compare(a.Cost, b.Cost), cmp.Compare(b.Quality, a.Quality))
	})
	return view
}

// Page shows every point, and the models that are left out.
func (f *Frontier) Page() *Page {
	page := &Page{}
	page.Line("%s", f.summary())
	page.Line("%s %s", bands(&f.router.Edition.Bands), f.Credit)
	f.addPoints(page, "Points (* on the frontier)", f.Points)
	if len(f.Skipped) > 0 {
		table := page.Table("Left out", "model", "reason")
		for _, skipped := range f.Skipped {
			table.Row(skipped.Model, skipped.Reason)
		}
	}
	return page
}

func (f *Frontier) summary() string {
	return fmt.Sprintf("On the frontier: %d of %s in %s. Quality is %s; cost is %s at your prices.",
		len(f.onFrontier()), count(len(f.Points), "point"), f.Source, f.router.Edition.Source.Quality, f.Unit)
}

func (f *Frontier) onFrontier() []FrontierPoint {
	return slices.DeleteFunc(slices.Clone(f.Points), func(point FrontierPoint) bool { return !point.OnFrontier })
}

func (f *Frontier) addPoints(page *Page, heading string, points []FrontierPoint) {
	table := page.Table(heading, "point", "mode", ">quality", ">cost", "basis")
	for _, point := range points {
		name, basis := point.String(), string(point.Basis)
		if point.OnFrontier {
			name += " *"
		}
		if _, id, _ := strings.Cut(point.Model, "/"); id != point.Canonical {
			basis += " (" + point.Canonical + ")"
		}
		if point.CostTier != "" {
			basis += ", " + point.CostTier
		}
		table.Row(name, point.Mode, score(float64(point.Quality)), cost(point.Cost), basis)
	}
}
