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

// Empty reports whether the filter has no terms.
func (f Filter) Empty() bool { return len(f.Include)+len(f.Exclude) == 0 }

// apply marks the endpoints that the filter bars, and warns of idle terms.
func (f Filter) apply(endpoints []*Endpoint) []string {
	included, idleIncludes := matching(
		"include",
		f.Include,
		endpoints,
		func(term string) matcher { return admits(term, endpoints) },
	)
	excluded, idleExcludes := matching("exclude", f.Exclude, endpoints, inKey)
	for i, e := range endpoints {
		e.Filtered = e.Filtered || excluded[i] || len(f.Include) > 0 && !included[i]
	}
	return slices.Concat(idleIncludes, idleExcludes)
}

// narrow is apply for a filter that is not trusted, whose terms are never quoted.
func (f Filter) narrow(endpoints []*Endpoint) []string {
	if len(f.apply(endpoints)) == 0 {
		return nil
	}
	return []string{"the untrusted project's modelFilter has a term that matches nothing in the pool"}
}

type matcher func(*Endpoint) bool

// matching says which endpoints any of a list's terms match.
func matching(
	list string,
	terms []string,
	endpoints []*Endpoint,
	matcherOf func(term string) matcher,
) (matched []bool, warnings []string) {
	matched = make([]bool, len(endpoints))
	for _, term := range terms {
		term = strings.ToLower(strings.TrimSpace(term))
		matches, idle := matcherOf(term), true
		for i, e := range endpoints {
			if matches(e) {
				matched[i], idle = true, false
			}
		}
		if idle {
			warnings = append(warnings, fmt.Sprintf("modelFilter.%s: %q matches nothing in the pool", list, term))
		}
	}
	return matched, warnings
}

func inKey(term string) matcher {
	return func(e *Endpoint) bool { return strings.Contains(strings.ToLower(e.Key), term) }
}

// admits matches an include term. Neither "anthropic" nor "anthropic/claude" may
// admit a reseller of Anthropic's models, even when that is all the pool has.
func admits(term string, endpoints []*Endpoint) matcher {
	provider, id, hasID := strings.Cut(term, "/")
	atProvider := func(e *Endpoint) bool { return strings.Contains(strings.ToLower(e.Model.Provider), provider) }
	namesProvider := provider != "" &&
		(slices.Contains(catalog.Providers(), provider) || slices.ContainsFunc(endpoints, atProvider))
	switch {
	case !namesProvider:
		return inKey(term)
	case !hasID:
		return atProvider
	}
	return func(e *Endpoint) bool {
		return strings.HasSuffix(strings.ToLower(e.Model.Provider), provider) &&
			strings.HasPrefix(strings.ToLower(e.Model.ID), id)
	}
}
