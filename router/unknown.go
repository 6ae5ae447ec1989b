package router

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-auto/internal/suggest"
	"pi-auto/model"
	"pi-auto/pi/catalog"
)

// unknownModel is the error for a name that no model of the pool has.
func (r *Router) unknownModel(ref string) error {
	ref = strings.TrimSpace(ref)
	if hint := r.modelHint(ref); hint != "" {
		return fmt.Errorf("unknown model %.200q%s", ref, hint)
	}
	return suggest.Unknown("model", ref, slices.Sorted(maps.Keys(r.byKey)))
}

// modelHint says what is probably wrong with a name that no model of the pool has, or nothing.
func (r *Router) modelHint(ref string) string {
	key, _ := model.CutLevel(ref)
	provider, _, hasID := strings.Cut(strings.ToLower(key), "/")
	// Real names are often one letter apart, so a real one is never taken for a slip.
	listed := catalog.Models(func(name string) bool { return hasID && name == provider })
	signedIn := slices.ContainsFunc(r.Endpoints, func(e *Endpoint) bool { return e.Model.Provider == provider })
	if len(listed) > 0 && !signedIn {
		return fmt.Sprintf("; the pool has no model of %s. Run /login in Pi, or widen its scoped models", provider)
	}
	if slices.ContainsFunc(listed, func(m model.Model) bool { return strings.EqualFold(m.Key(), key) }) {
		return "; Pi knows it, but your account or Pi's scoped models leave it out of the pool"
	}
	for _, e := range r.Endpoints {
		if strings.EqualFold(e.Model.ID, key) {
			return fmt.Sprintf("; did you mean %q?", e.Key)
		}
	}
	return suggest.Hint(key, slices.Sorted(maps.Keys(r.byKey)))
}
