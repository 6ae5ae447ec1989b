package router

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"pi-auto/canonical"
)

// overrideSet finds the modelOverrides entries of an endpoint.
type overrideSet struct {
	byKey map[string]Override
	// keys holds the user's keys by lower-case form, and byName by canonical name.
	keys, byName map[string][]string
}

func newOverrideSet(overrides map[string]Override) *overrideSet {
	set := &overrideSet{overrides, map[string][]string{}, map[string][]string{}}
	for _, key := range slices.Sorted(maps.Keys(overrides)) {
		lower := strings.ToLower(strings.TrimSpace(key))
		set.keys[lower] = append(set.keys[lower], key)
		// A key with a provider or a host is not about the same model elsewhere.
		if !strings.Contains(key, "/") && !canonical.NamesAHost(key) {
			name := canonical.NameOf("", key).Common
			set.byName[name] = append(set.byName[name], key)
		}
	}
	return set
}

// keysOf returns the keys that match an endpoint, the most specific first.
func (s *overrideSet) keysOf(e *Endpoint) []string {
	if len(s.byKey) == 0 {
		return nil
	}
	id := strings.ToLower(e.Model.ID)
	keys := slices.Concat(s.keys[strings.ToLower(e.Key)], s.keys[id])
	if canonical.NamesAHost(id) {
		keys = append(keys, s.keys[path.Base(id)]...)
	}
	wholeProvider := s.keys[strings.ToLower(e.Model.Provider)+"/*"]
	return slices.Concat(keys, s.byName[e.name.Own], s.byName[e.name.Common], wholeProvider)
}

// of merges an endpoint's entries. For each field the most specific one wins.
func (s *overrideSet) of(e *Endpoint) Override {
	var o Override
	for _, key := range s.keysOf(e) {
		wider := s.byKey[key]
		o.CostCoef = cmp.Or(o.CostCoef, wider.CostCoef)
		o.Canonical = cmp.Or(o.Canonical, wider.Canonical)
		o.CostTier = cmp.Or(o.CostTier, wider.CostTier)
		o.CapabilityMode = cmp.Or(o.CapabilityMode, wider.CapabilityMode)
		o.Frontier = cmp.Or(o.Frontier, wider.Frontier)
		o.BenchmarkEffort = cmp.Or(o.BenchmarkEffort, wider.BenchmarkEffort)
		o.PriceBlended = cmp.Or(o.PriceBlended, wider.PriceBlended)
		o.Intelligence = cmp.Or(o.Intelligence, wider.Intelligence)
		o.Scores.Coding = cmp.Or(o.Scores.Coding, wider.Scores.Coding)
		o.Scores.Agentic = cmp.Or(o.Scores.Agentic, wider.Scores.Agentic)
		o.TPS = cmp.Or(o.TPS, wider.TPS)
		if o.CostCoefHours == nil {
			o.CostCoefHours = wider.CostCoefHours
		}
		if o.SuitedTo == nil {
			o.SuitedTo = wider.SuitedTo
		}
	}
	return o
}

func (o *Override) rates() bool { return o.Intelligence != nil || o.CapabilityMode != nil }

func (o *Override) offFrontier() bool { return o.Frontier != nil && !*o.Frontier }
