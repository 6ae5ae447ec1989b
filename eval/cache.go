package eval

import (
	"time"

	"pi-auto/costs"
	"pi-auto/transcript"
)

// A wait is what follows a request, until the next one.
type wait struct {
	costs.Pause
	// refreshes counts those in the recording. The last was at refreshedAt.
	refreshes   int
	refreshedAt int64
}

// findWaits sets what follows each step of a log.
func (p *Replay) findWaits(log *span) {
	warmed := false
	for _, charge := range log.file.Charges {
		if reply := int(charge.After) - log.copied; charge.Purpose == transcript.Refresh && reply >= 0 {
			s := &p.steps[log.first+reply]
			s.refreshes, s.refreshedAt, warmed = s.refreshes+1, charge.Time, true
		}
	}
	// The agent may have been closed straight after the last thing that it logged.
	var next *step
	for i := log.end - 1; i >= log.first; i-- {
		s := &p.steps[i]
		if s.Usage.Prompt() == 0 {
			continue
		}
		end := s.refreshedAt
		if s.Idle = next == nil || next.Before.NewTurn; next != nil && !next.Before.Compacted {
			end = next.Time
		}
		s.Length, next = max(0, time.Duration(end-s.Time)*time.Millisecond), s
	}
	if warmed {
		p.cutWaitsShort(log)
	}
}

// cutWaitsShort ends each wait where the recording's refreshes stop too soon: the agent was closed, or asleep.
func (p *Replay) cutWaitsShort(log *span) {
	for i := log.first; i < log.end; i++ {
		s, route := &p.steps[i], p.recorded.at(i)
		due := route.Refreshes(route.Level, p.router.Config.Host.Warming, s.LongCache, s.Usage.Prompt(), s.Pause)
		if s.refreshes < due {
			s.Length = time.Duration(s.refreshes) * route.Retention(s.LongCache).RefreshEvery
		}
	}
}

// A cacheUse is what a request finds in its route's cache, and what is done to keep that warm afterwards.
type cacheUse struct {
	// hit is the tokens that are expected to be cached.
	hit, refreshes int
	longWrites     bool
}

// A cacheTrack follows the prompt caches of one log under one policy. The zero value has none.
type cacheTrack struct {
	latest costs.Cache
	// number is that of the latest cache. The others are seldom needed, so they alone take a lookup.
	number int
	others map[int]costs.Cache
}

// use makes step i's request, on the route that n gives it.
func (p *Replay) use(t *cacheTrack, n *Picks, i int) cacheUse {
	s, route := &p.steps[i], n.at(i)
	if route.cache != t.number && (t.latest.Tokens > 0 || t.others != nil) {
		if t.others == nil {
			t.others = map[int]costs.Cache{}
		}
		t.others[t.number], t.latest = t.latest, t.others[route.cache]
	}
	host, prompt := &p.router.Config.Host, s.Usage.Prompt()
	long := s.LongCache || host.LongCache && !n.asRecorded
	terms := route.Retention(long)
	use := cacheUse{hit: t.latest.Hit(prompt, s.Time, terms.Lifetime), longWrites: terms.LongWrites}
	t.number, t.latest = route.cache, costs.Cache{Tokens: prompt, At: s.Time}
	if n.asRecorded {
		use.refreshes, t.latest.At = s.refreshes, max(s.Time, s.refreshedAt)
	} else if terms.RefreshEvery > 0 && !route.cacheless {
		use.refreshes = route.Refreshes(route.Level, host.Warming, long, prompt, s.Pause)
		t.latest.At += int64(use.refreshes) * terms.RefreshEvery.Milliseconds()
	}
	return use
}

// walk visits every request that reported tokens, with its use of the cache.
func (p *Replay) walk(n *Picks, visit func(step int, route *picked, use cacheUse)) {
	for _, log := range p.logs {
		var track cacheTrack
		for i := log.first; i < log.end; i++ {
			if p.steps[i].Usage.Prompt() > 0 {
				visit(i, n.at(i), p.use(&track, n, i))
			}
		}
	}
}

// cost prices one request on a route, with the refreshes after it.
func (p *Replay) cost(s *step, route *picked, use cacheUse) float64 {
	usage := costs.Cached(s.Usage.Prompt(), int(float64(use.hit)*s.hitShare+0.5), s.Usage.Output)
	if use.longWrites {
		usage = usage.KeptLong()
	}
	listed := route.Prices.Request(s.billed(route, usage))
	if use.refreshes > 0 {
		listed += float64(use.refreshes) * route.Prices.Request(costs.Refresh(s.Usage.Prompt()))
	}
	return listed * p.router.Appetite(route.Route) / s.recordedAppetite * route.Factor(p.clock(s))
}
