// Package routertest builds routers for tests.
//
// A layer is the text of a config file, and each lies over those before it. New takes any pool, MadeUp takes
// that of package madeup, and DrawPool draws one for a property test.
package routertest

import (
	"fmt"
	"time"

	"pgregory.net/rapid"

	"pi-auto/datasets"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/quota"
	"pi-auto/test/madeup"
)

// T is a test or a property check.
type T interface {
	Helper()
	Fatal(...any)
}

// New returns a router under the default config with some config files laid over it.
func New(t T, pool []model.Model, layers ...string) *router.Router {
	t.Helper()
	config := router.DefaultConfig()
	for _, layer := range layers {
		var err error
		if config, err = config.Merge("config.json", []byte(layer), datasets.Library{}); err != nil {
			t.Fatal(err)
		}
	}
	r, err := router.New(config, pool, datasets.Library{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// MadeUp returns a router over the made-up pool.
func MadeUp(t T, layers ...string) *router.Router {
	t.Helper()
	return New(t, madeup.Pool(), append([]string{madeup.Config}, layers...)...)
}

// Cooling returns a need at madeup.Morning, when the targets have an hour left to cool.
func Cooling(targets ...string) router.Need {
	need := router.Need{Now: madeup.Morning}
	for _, target := range targets {
		need.Cooldowns = need.Cooldowns.With(quota.Cooldown{Target: target, Since: need.Now, Until: need.Now.Add(time.Hour)})
	}
	return need
}

// DrawPool draws models at the providers p0 to p2, and the config layers that
// rate them. The values are few, so that ties are common.
func DrawPool(t *rapid.T) (pool []model.Model, layers []string) {
	layers = []string{`{"capabilitySource": "ramp-v1", "strategy": "bands"}`}
	for i := range rapid.IntRange(1, 10).Draw(t, "models") {
		price := rapid.SampledFrom([]float64{0, 0.1, 0.5, 1, 2, 3, 10}).Draw(t, "price")
		window := rapid.SampledFrom([]int{32_000, 128_000, 200_000, 1_000_000}).Draw(t, "window")
		m := madeup.Model(
			fmt.Sprint("p", rapid.IntRange(0, 2).Draw(t, "provider")),
			fmt.Sprintf("m%c", 'a'+i),
			price,
			4*price,
			window,
		)
		m.Reasoning = rapid.Bool().Draw(t, "reasons")
		if rapid.Bool().Draw(t, "text only") {
			m.Input = nil
		}
		pool = append(pool, m)
		layers = append(
			layers,
			fmt.Sprintf(`{"modelOverrides": {%q: {"intelligence": %d}}}`, m.Key(), 2*rapid.IntRange(30, 45).Draw(t, "quality")),
		)
	}
	return pool, layers
}
