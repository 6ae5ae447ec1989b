package costs

import "time"

// Warming says when an agent repeats its last request, so that the prompt stays cached. The rule and its
// figures are those of Pi's cacheWarming setting.
type Warming uint8

// The kinds of warming. The zero value is Pi's default.
const (
	WarmWhenIdle Warming = iota
	WarmWhileWorking
	NeverWarm
)

// A Pause is the time from one request to the next.
type Pause struct {
	Length time.Duration
	// Idle is set when the agent waits for the user, and not for a tool.
	Idle bool
}

const (
	// leastSaving is the dollars that a refresh must be expected to save.
	leastSaving = 0.05
	// chanceOfReturn is that of an idle user writing before the cache would expire.
	chanceOfReturn = 0.15
)

// RefreshInterval returns the time between refreshes of a cache with that lifetime, or 0 if it is too short.
func RefreshInterval(lifetime time.Duration) time.Duration {
	return max(0, min(lifetime/10*9, lifetime-10*time.Second))
}

// Refresh is the usage of one refresh.
func Refresh(prompt int) Usage { return Usage{CacheRead: prompt, Output: 1} }

// Refreshes returns how many are sent in a pause, one after each interval.
func (w Warming) Refreshes(listed *Prices, prompt int, interval time.Duration, pause Pause) int {
	if w == NeverWarm || w == WarmWhileWorking && pause.Idle {
		return 0
	}
	chance, longest := 1.0, time.Hour
	if pause.Idle {
		chance, longest = chanceOfReturn, 30*time.Minute
	}
	miss := listed.Request(Usage{CacheWrite: prompt}) - listed.Request(Usage{CacheRead: prompt})
	if chance*miss-listed.Request(Refresh(prompt)) < leastSaving {
		return 0
	}
	return int(min(pause.Length, longest) / interval)
}
