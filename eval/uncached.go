package eval

import "pi-auto/costs"

// One short exchange can miss by chance. This many misses and never a hit show that there is no cache.
const missesOfNoCache = 5

// A cacheRecord is what some requests have reported of a prompt cache.
type cacheRecord struct {
	read, written bool
	// due counts the requests that should have found something cached.
	due int
}

func (r cacheRecord) with(u costs.Usage, due bool) cacheRecord {
	r.read, r.written = r.read || u.CacheRead > 0, r.written || u.CacheWrite > 0
	if due {
		r.due++
	}
	return r
}

func (r cacheRecord) silent() bool { return !r.read && !r.written }

// findRealMisses sets each step's hitShare, and notes who reported no caching and so billed none.
func (p *Replay) findRealMisses() {
	type use struct {
		log   int32
		model modelName
	}
	expected := make([]int, len(p.steps))
	byUse, byProvider := map[use]cacheRecord{}, map[string]cacheRecord{}
	p.walk(p.recorded, func(i int, route *picked, cached cacheUse) {
		s, provider, hit := &p.steps[i], route.Model.Provider, cached.hit
		expected[i] = hit
		byUse[use{s.log, s.Model}] = byUse[use{s.log, s.Model}].with(s.Usage, hit > 0)
		byProvider[provider] = byProvider[provider].with(s.Usage, hit > 0)
	})
	for i := range p.steps {
		s, route := &p.steps[i], p.recorded.at(i)
		record := byUse[use{s.log, s.Model}]
		s.provider, s.hitShare = route.Model.Provider, 1
		s.noWrites = !record.written && route.Prices.CacheWrite > 0
		s.noReads = record.silent() && expected[i] > 0
		if !record.silent() && expected[i] > 0 {
			s.hitShare = min(1, float64(s.Usage.CacheRead)/float64(expected[i]))
		}
	}
	for provider, record := range byProvider {
		if record.silent() && record.due >= missesOfNoCache {
			p.cacheless = append(p.cacheless, provider)
		}
	}
}

// billed returns a request's usage as the route's provider would report it.
func (s *step) billed(route *picked, u costs.Usage) costs.Usage {
	own := (s.noReads || s.noWrites) && route.Model.Provider == s.provider
	switch {
	case route.cacheless || own && s.noReads:
		return costs.Usage{Input: u.Prompt(), Output: u.Output}
	case own:
		return costs.Usage{Input: u.CacheWrite, CacheRead: u.CacheRead, Output: u.Output}
	}
	return u
}
