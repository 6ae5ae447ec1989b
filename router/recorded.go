package router

import (
	"strings"

	"pi-auto/model"
	"pi-auto/pi/catalog"
)

// Recorded returns a function that finds the endpoint of any "provider/id" in a log: the pool's, else the
// catalogue's, else a bare one. The user's overrides apply to all three. It is for one goroutine.
func (r *Router) Recorded() func(key string) *Endpoint {
	found, listed := map[string]*Endpoint{}, map[string][]model.Model{}
	describe := func(provider, id string) model.Model {
		base := model.BaseProvider(provider)
		if _, parsed := listed[base]; !parsed {
			listed[base] = catalog.Models(func(provider string) bool { return provider == base })
		}
		for _, m := range listed[base] {
			if m.ID == id {
				m.Provider = provider
				return m
			}
		}
		anyLevel := model.LevelMap{XHigh: model.Mapped, Max: model.Mapped}
		return model.Model{Provider: provider, ID: id, Reasoning: true, ThinkingLevelMap: anyLevel}
	}
	return func(key string) *Endpoint {
		if e := r.Endpoint(key); e != nil {
			return e
		}
		if found[key] == nil {
			provider, id, _ := strings.Cut(key, "/")
			found[key] = r.Rate(describe(provider, id))
		}
		return found[key]
	}
}

// HasOwnPrice reports whether the user has said that the endpoint costs them something other than its list price.
func (e *Endpoint) HasOwnPrice() bool {
	return e.Coefficient.Base != 1 || len(e.Coefficient.Windows) > 0 || e.Override.PriceBlended != nil
}
