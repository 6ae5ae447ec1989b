package router

import (
	"time"

	"pi-auto/costs"
	"pi-auto/model"
)

// Retention is the terms on which an endpoint keeps a prompt cached.
type Retention struct {
	Lifetime time.Duration
	// LongWrites is set when a write costs twice the input price.
	LongWrites bool
	// RefreshEvery is 0 for a cache that the agent never refreshes.
	RefreshEvery time.Duration
}

func retentionOf(m *model.Model, long bool) Retention {
	return Retention{
		Lifetime:     m.CacheLifetime(long),
		LongWrites:   long && m.SellsLongCache(),
		RefreshEvery: costs.RefreshInterval(m.PromptCache.Lifetime(long)),
	}
}

// Retention returns the terms of long or short retention.
func (e *Endpoint) Retention(long bool) *Retention {
	if long {
		return &e.retention[1]
	}
	return &e.retention[0]
}

// Refreshes returns how often the agent refreshes the cache of a request, in the pause after it.
func (e *Endpoint) Refreshes(level model.Level, warming costs.Warming, long bool, prompt int, pause costs.Pause) int {
	every := e.Retention(long).RefreshEvery
	if every == 0 || pause.Length < every || !e.Model.Refreshable(level) {
		return 0
	}
	return warming.Refreshes(&e.Model.Cost, prompt, every, pause)
}

// KeepWarm gives the previous request, which was sent at a time, the refreshes that it would get in a pause. Only a
// replay needs it: live, the session records them.
func (r *Router) KeepWarm(previous *Previous, sent int64, pause costs.Pause) {
	cache, host := &previous.Cache, &r.Config.Host
	// Most pauses are far shorter than any cache lasts, and this spares them the lookup.
	if cache.At = sent; pause.Length < 10*time.Second {
		return
	}
	if e, long := r.byKey[previous.Model], cache.Long || host.LongCache; e != nil {
		refreshes := e.Refreshes(previous.Level, host.Warming, long, cache.Tokens, pause)
		cache.At += int64(refreshes) * e.Retention(long).RefreshEvery.Milliseconds()
	}
}

// stillWarm reports whether the cache of the previous request, which went to e, has lasted until this one.
func (r *Router) stillWarm(request *Request, e *Endpoint) bool {
	cache := &request.Previous.Cache
	return cache.Warm(request.Now.UnixMilli(), e.Retention(cache.Long || r.Config.Host.LongCache).Lifetime)
}
