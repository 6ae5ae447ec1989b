package subagent

import (
	"cmp"
	"slices"

	"pi-auto/frontier"
	"pi-auto/model"
	"pi-auto/router"
)

// rankedByPrice makes a router for the allowed models, when none has a score. Price
// stands in for quality: the standard models are spread over low and medium,
// and the reasoning ones over high and ultra, so the tiers' usual goals apply.
func rankedByPrice(r *router.Router, allows func(key string) bool) (*router.Router, error) {
	config := r.Config
	config.CapabilitySource, config.ModelOverrides = r.Edition.Name, map[string]router.Override{}
	config.Willingness = map[frontier.Mode]float64{
		frontier.Low:    0,
		frontier.Medium: 0,
		frontier.High:   0,
		frontier.Ultra:  0,
	}

	var pool []model.Model
	var standard, reasoning []*router.Endpoint
	for _, e := range r.Endpoints {
		if !allows(e.Key) {
			continue
		}
		pool, config.ModelOverrides[e.Key] = append(pool, *e.Model), e.Override
		if e.Model.Reasoning && !e.Filtered {
			reasoning = append(reasoning, e)
		} else if !e.Filtered {
			standard = append(standard, e)
		}
	}
	bands := &r.Edition.Bands
	weakest, strongest := bands.Typical(frontier.Low), bands.Typical(frontier.Ultra)
	spread := func(endpoints []*router.Endpoint, from, to float64) {
		slices.SortStableFunc(endpoints, func(a, b *router.Endpoint) int {
			return cmp.Compare(a.Prices.Blended()*a.Coefficient.Base, b.Prices.Blended()*b.Coefficient.Base)
		})
		for rank, e := range endpoints {
			quality := from + (to-from)*float64(rank)/float64(max(len(endpoints)-1, 1))
			override := e.Override
			override.Intelligence = &quality
			config.ModelOverrides[e.Key] = override
		}
	}
	if len(standard) == 0 || len(reasoning) == 0 {
		spread(slices.Concat(standard, reasoning), weakest, strongest)
	} else {
		spread(standard, weakest, bands.Typical(frontier.Medium))
		spread(reasoning, bands[frontier.High], strongest)
	}
	return router.New(config, pool, r.Library())
}
