package router

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"pi-auto/canonical"
	"pi-auto/costs"
	"pi-auto/datasets"
	"pi-auto/frontier"
	"pi-auto/model"
	"pi-auto/pi/catalog"
)

// A rater gives endpoints their points from one edition.
type rater struct {
	edition *datasets.Edition
	// bare is set when overrides are on the scale of the source's first edition.
	bare bool
	// cautious rates a model of which only the mode is known below the measured ones of that band.
	cautious bool
	medians  func() medians
}

// medians describe the table's typical row, for models that have none.
type medians struct{ costPerPrice, appetite float64 }

func newRater(edition *datasets.Edition, bare, cautious bool) *rater {
	return &rater{edition, bare, cautious, sync.OnceValue(func() medians {
		var costPerPrice, appetites []float64
		for _, row := range edition.Rows {
			if list, known := measuredPrices(row); known {
				costPerPrice = append(costPerPrice, edition.Cost(row)/list.Blended())
				appetites = append(appetites, list.Appetite(edition.Spend(row)))
			}
		}
		if !edition.PerTask {
			costPerPrice = nil
		}
		return medians{medianOfKnown(costPerPrice), medianOfKnown(appetites)}
	})}
}

// medianOfKnown leaves out zeros, and is 1 if nothing is left.
func medianOfKnown(values []float64) float64 {
	values = slices.DeleteFunc(values, func(value float64) bool { return value == 0 })
	if len(values) == 0 {
		return 1
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// measuredPrices returns the maker's prices of a row's model. A price in the
// table is the one that its costs were run up at, so it outranks today's.
func measuredPrices(row datasets.Row) (costs.Prices, bool) {
	list, known := catalog.ListPrices(canonical.NameOf("", row.Model).Common)
	if row.PriceBlended > 0 && row.PriceBlended != list.Blended() {
		if !known {
			return costs.Prices{Rates: typicalShape.Scaled(row.PriceBlended / typicalShape.Blended())}, true
		}
		return list.WithBlended(row.PriceBlended), true
	}
	return list, known
}

// typicalShape is how most makers' rates relate to their input price.
var typicalShape = costs.Rates{Input: 1, Output: 5, CacheRead: 0.1}

// rate sets an endpoint's points.
func (r *rater) rate(e *Endpoint) {
	rows, inherited := r.edition.Match(e.name)
	if e.row = e.name.Common; len(rows) > 0 {
		e.row = rows[0].Model
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row datasets.Row) bool { return !e.runs(row) })
	basis := Measured
	if inherited {
		basis = inheritedBasis
	}
	if e.Override.rates() {
		rows, basis = r.overrideQuality(e, rows), overrideBasis
	}
	slices.SortStableFunc(rows, func(a, b datasets.Row) int { return cmp.Compare(a.Quality, b.Quality) })
	e.points = slices.Grow(e.points, len(rows))
	for _, row := range rows {
		e.points = append(e.points, r.point(e, row, basis))
	}
	if len(rows) == 0 {
		e.unrated = &Point{
			Endpoint:  e,
			Canonical: cmp.Or(e.Override.Canonical, e.Model.ID),
			Basis:     unratedBasis,
			Quality:   math.NaN(),
			listCost:  math.Inf(1),
		}
	}
}

func (e *Endpoint) runs(row datasets.Row) bool {
	return row.Effort == model.NoLevel || e.Levels.Has(row.Effort)
}

// overrideQuality gives one effort the user's quality, and moves the model's
// other efforts in proportion.
func (r *rater) overrideQuality(e *Endpoint, rows []datasets.Row) []datasets.Row {
	o, bands := &e.Override, &r.edition.Bands
	anchor := datasets.Best(rows)
	if o.BenchmarkEffort != model.NoLevel {
		anchor.Effort = e.Levels.Clamp(o.BenchmarkEffort)
	}
	if at := slices.IndexFunc(rows, func(row datasets.Row) bool { return row.Effort == anchor.Effort }); at >= 0 {
		anchor = rows[at]
		rows = slices.Delete(rows, at, at+1)
	}
	quality := anchor.Quality
	switch {
	case o.Intelligence != nil && r.bare:
		quality = r.edition.Rescale(*o.Intelligence)
	case o.Intelligence != nil:
		quality = *o.Intelligence
	case anchor.Model == "" && r.cautious:
		// Low starts at nothing, so there it is the least that is worth any work.
		quality = max(bands[*o.CapabilityMode], bands[frontier.Medium]/2)
	case anchor.Model == "":
		quality = bands.Typical(*o.CapabilityMode)
	}
	if o.CapabilityMode != nil {
		quality = bands.Clamp(*o.CapabilityMode, quality)
	}
	for i := range rows {
		if anchor.Quality > 0 {
			rows[i].Quality = min(quality*(rows[i].Quality/anchor.Quality), 100)
		}
	}
	anchor.Quality = quality
	return slices.Insert(rows, 0, anchor) // first, so that it wins a tie
}

func (r *rater) point(e *Endpoint, row datasets.Row, basis Basis) *Point {
	o := &e.Override
	point := &Point{
		Endpoint:  e,
		Effort:    row.Effort,
		Basis:     basis,
		Canonical: cmp.Or(o.Canonical, row.Model, e.Model.ID),
		Quality:   row.Quality,
		Mode:      r.edition.Bands.Mode(row.Quality),
		TPS:       cmp.Or(o.TPS, row.TPS),
		Scores:    Scores{cmp.Or(o.Scores.Coding, row.Coding), cmp.Or(o.Scores.Agentic, row.Agentic)},
	}
	var list costs.Prices
	listed := false
	if row.Model != "" {
		list, listed = measuredPrices(row)
	}
	if listed && !e.Priced {
		e.Prices, e.Priced = list, true
	}
	switch cost := r.edition.Cost(row); {
	case cost > 0 && listed:
		point.listCost = cost * (e.Prices.Blended() / list.Blended())
	case e.Priced && e.Prices.Blended() == 0:
		point.listCost = 0
	case cost > 0:
		// With no maker's price to compare with, the endpoint is taken for the one measured.
		point.listCost, list, listed = cost, e.Prices, e.Priced
	case e.Priced:
		point.listCost = e.Prices.Blended() * r.medians().costPerPrice
	default:
		point.listCost = math.Inf(1)
	}
	if spend := r.edition.Spend(row); spend > 0 && listed {
		point.Appetite = list.Appetite(spend)
	} else {
		point.Appetite = r.medians().appetite
	}
	return point
}

// standIn returns a point for an unrated endpoint that is to serve at the given quality.
func (r *rater) standIn(e *Endpoint, quality float64) *Point {
	return r.point(e, datasets.Row{Quality: quality}, overrideBasis)
}

// Appetite returns a route's appetite, which for an unrated one is the table's median.
func (r *Router) Appetite(route Route) float64 {
	if route.Rated() {
		return route.Appetite
	}
	return r.rater.medians().appetite
}

// Rate returns any model as an endpoint, priced and rated like those of the
// pool. It does not join the pool.
func (r *Router) Rate(m model.Model) *Endpoint {
	e := newEndpoint(&m, r.overrides, &r.Config.Host)
	r.rater.rate(e)
	return e
}

// bestEdition returns the newest edition in which the tables give the allowed
// endpoints their highest mode. Overrides have no say: they hold in every
// edition, and would hide that a newer one drops the rest of the pool.
func bestEdition(newestFirst []*datasets.Edition, endpoints []*Endpoint) *datasets.Edition {
	best, bestMode := newestFirst[0], -1
	for _, edition := range newestFirst {
		for _, e := range endpoints {
			if bestMode == int(frontier.Ultra) {
				return best
			}
			if len(newestFirst) == 1 || !e.automatic() {
				continue
			}
			rows, _ := edition.Match(e.name)
			for _, row := range rows {
				if mode := int(edition.Bands.Mode(row.Quality)); mode > bestMode && e.runs(row) {
					best, bestMode = edition, mode
				}
			}
		}
	}
	return best
}

// automatic reports whether the endpoint may be on the frontier.
func (e *Endpoint) automatic() bool {
	return !e.Filtered && !e.Override.offFrontier() && e.unreachable == ""
}

// RescalesOverrides reports whether a score in the config is being moved from
// the scale of the source's first edition to that of the one in use.
func (r *Router) RescalesOverrides() bool {
	return r.rater.bare && r.Edition.Name != r.Edition.Source.Editions[0].Name &&
		slices.ContainsFunc(r.Endpoints, func(e *Endpoint) bool { return e.Override.Intelligence != nil })
}
