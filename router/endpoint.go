package router

import (
	"cmp"
	"slices"
	"strings"

	"pi-auto/canonical"
	"pi-auto/costs"
	"pi-auto/internal/parallel"
	"pi-auto/model"
	"pi-auto/pi/catalog"
)

// An Endpoint is a model at one provider, with the user's overrides applied.
type Endpoint struct {
	// Key is "provider/id".
	Key      string
	Model    *model.Model
	Override Override
	// Filtered is set when modelFilter bars the endpoint.
	Filtered bool
	// Prices are meaningful only when Priced.
	Prices      costs.Prices
	Priced      bool
	Coefficient costs.Coefficient
	Levels      model.Levels
	Window      int

	name canonical.Name
	// retention is the short cache and the long one. Under long retention, both are the long one.
	retention  [2]Retention
	images     bool
	signsCalls bool
	// row names the model in the benchmark. Resellers, and versions that inherit its score, share it.
	row string
	// unreachable says why the user's account cannot use the endpoint, if it cannot.
	unreachable string
	// points are the rated ones, weakest first.
	points []*Point
	// unrated stands in when the user names an endpoint that has no points.
	unrated *Point
}

func newEndpoint(m *model.Model, overrides *overrideSet, host *Host) *Endpoint {
	e := &Endpoint{
		Key: m.Key(), Model: m, Prices: m.Cost, Priced: m.Cost.Listed(),
		Levels: m.Levels(), Window: m.Window(),
		name: canonical.NameOf(m.Provider, m.ID), images: m.SeesImages(), signsCalls: m.SignsToolCalls(),
	}
	if m.ScopedLevel != model.NoLevel {
		e.Levels = 1 << e.Levels.Clamp(m.ScopedLevel)
	}
	e.Override = overrides.of(e)
	e.Coefficient = costs.Coefficient{Base: 1, Windows: e.Override.CostCoefHours}
	if e.Override.CostCoef != nil {
		e.Coefficient.Base = *e.Override.CostCoef
	}
	if !e.Priced {
		e.Prices, e.Priced = catalog.ListPrices(e.name.Own)
	}
	if blended := e.Override.PriceBlended; blended != nil {
		e.Prices, e.Priced = e.Prices.WithBlended(*blended), true
	}
	e.retention = [2]Retention{retentionOf(m, false), retentionOf(m, true)}
	e.Prices.LongWrites = e.Retention(host.LongCache).LongWrites
	return e
}

// Fewer models than this are not worth waking another core for.
const modelsPerJob = 256

// newEndpoints returns the pool's physical models in the order that breaks
// ties, which does not depend on the pool's own: the later version, then a
// maker before a reseller, then the plainer id.
func newEndpoints(pool []model.Model, overrides *overrideSet, host *Host) []*Endpoint {
	type ranked struct {
		*Endpoint
		minor              float64
		reseller, idLength int
	}
	list := make([]ranked, len(pool))
	parallel.Chunks(len(pool), modelsPerJob, func(i int) {
		if m := &pool[i]; !m.Virtual() {
			e, reseller := newEndpoint(m, overrides, host), 0
			if catalog.IsGateway(m.Provider) {
				reseller = 1
			}
			list[i] = ranked{e, e.name.Minor(), reseller, len(m.ID)}
		}
	})
	list = slices.DeleteFunc(list, func(e ranked) bool { return e.Endpoint == nil })
	slices.SortFunc(list, func(a, b ranked) int {
		if order := cmp.Or(cmp.Compare(b.minor, a.minor), a.reseller-b.reseller, a.idLength-b.idLength); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.Model.Provider, b.Model.Provider), strings.Compare(a.Key, b.Key))
	})
	endpoints := make([]*Endpoint, 0, len(list))
	for i, e := range list {
		if i == 0 || e.Key != list[i-1].Key {
			endpoints = append(endpoints, e.Endpoint)
		}
	}
	return endpoints
}

// Points returns the endpoint's rated points, weakest first.
func (e *Endpoint) Points() []*Point { return e.points }

// At returns the endpoint run at level, clamped as Pi does. Its figures are
// those of the measured effort nearest to that level.
func (e *Endpoint) At(level model.Level) Route {
	route := Route{e.unrated, e.Levels.Clamp(level)}
	nearest := int(model.Max)
	for _, point := range e.points {
		if distance := effortDistance(point.Effort, route.Level); distance <= nearest {
			route.Point, nearest = point, distance
		}
	}
	return route
}

func effortDistance(measured, level model.Level) int {
	if measured == model.NoLevel {
		return 1 // a measured effort that fits exactly is nearer
	}
	return int(max(measured, level) - min(measured, level))
}
