package router

import (
	"fmt"
	"slices"
	"strings"

	"pi-auto/pi/catalog"
)

// A Filter admits or bars models by parts of "provider/id", ignoring case.
type Filter struct {
	Include []string `json:"include" doc:"If not empty, a model must match one of these."`
	Exclude []string `json:"exclude" doc:"A model that matches one of these is never picked."`
}

// apply marks the endpoints that the filter bars, and warns of idle terms.
func (f Filter) apply(endpoints []*Endpoint) (warnings []string) {
	matches := func(list, term string) []bool {
		term = strings.ToLower(strings.TrimSpace(term))
		matchesKey := func(e *Endpoint) bool { return strings.Contains(strings.ToLower(e.Key), term) }
		// Neither "anthropic" nor "anthropic/claude" may admit a reseller of
		// Anthropic's models, even when the reseller is all that the pool has.
		provider, id, hasID := strings.Cut(term, "/")
		atProvider := func(e *Endpoint) bool { return strings.Contains(strings.ToLower(e.Model.Provider), provider) }
		if list == "include" && provider != "" && (slices.Contains(catalog.Providers(), provider) || slices.ContainsFunc(endpoints, atProvider)) {
			matchesKey = func(e *Endpoint) bool {
				return atProvider(e) && (!hasID || strings.HasSuffix(strings.ToLower(e.Model.Provider), provider) && strings.HasPrefix(strings.ToLower(e.Model.ID), id))
			}
		}
		matched := make([]bool, len(endpoints))
		for i, e := range endpoints {
			matched[i] = matchesKey(e)
		}
		if !slices.Contains(matched, true) {
			warnings = append(warnings, fmt.Sprintf("modelFilter.%s: %q matches nothing in the pool", list, term))
		}
		return matched
	}
	included := make([]bool, len(endpoints))
	for _, term := range f.Include {
		for i, matched := range matches("include", term) {
			included[i] = included[i] || matched
		}
	}
	for i, e := range endpoints {
		e.Filtered = e.Filtered || len(f.Include) > 0 && !included[i]
	}
	for _, term := range f.Exclude {
		for i, matched := range matches("exclude", term) {
			endpoints[i].Filtered = endpoints[i].Filtered || matched
		}
	}
	return warnings
}
