package quota

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// headers have lower-case names.
type headers map[string]string

func lowerKeys(given map[string]string) headers {
	lower := make(headers, len(given))
	for name, value := range given {
		lower[strings.ToLower(strings.TrimSpace(name))] = strings.TrimSpace(value)
	}
	return lower
}

func (h headers) number(name string) (float64, bool) {
	number, err := strconv.ParseFloat(h[name], 64)
	return number, err == nil && number >= 0
}

func (h headers) retryAfter(now time.Time) (time.Duration, bool) {
	if milliseconds, ok := h.number("retry-after-ms"); ok {
		return seconds(milliseconds / 1000), true
	}
	return waitUntil(h["retry-after"], now)
}

// lowPlan looks for limits with no more than reserve left, and returns the wait for the last to reset.
func (h headers) lowPlan(reserve float64, now time.Time) (wait time.Duration, named, low bool) {
	for name := range h {
		left, resets, ok := h.shareLeft(name)
		if !ok || left > reserve+1e-9 {
			continue
		}
		low = true
		for _, reset := range resets {
			if until, ok := waitUntil(h[reset], now); ok {
				wait, named = max(wait, until), true
			}
		}
	}
	return wait, named, low
}

// shareLeft reads a header that tells how much of a limit is left, and names those that may hold its reset.
func (h headers) shareLeft(name string) (left float64, resets []string, ok bool) {
	value, ok := h.number(name)
	if !ok {
		return 0, nil, false
	}
	if plan, found := strings.CutSuffix(name, "-used-percent"); found {
		return 1 - value/100, []string{plan + "-reset-after-seconds", plan + "-reset-at"}, true
	}
	if plan, found := strings.CutSuffix(name, "-utilization"); found {
		return 1 - value, []string{plan + "-reset"}, true
	}
	before, after, found := strings.Cut(name, "-remaining")
	limit, _ := h.number(before + "-limit" + after)
	if limit > 0 {
		left = value / limit
	}
	return left, []string{before + "-reset" + after}, found && (limit > 0 || value == 0)
}

// soonestReset is for when no limit is shown to be low. One that is shown to have
// room may still have refused a large request, but must not lengthen the usual wait.
func (h headers) soonestReset(usual time.Duration, now time.Time) (soonest time.Duration, found bool) {
	var roomy []string
	for name := range h {
		if _, resets, ok := h.shareLeft(name); ok {
			roomy = append(roomy, resets...)
		}
	}
	for name, value := range h {
		wait, _ := waitUntil(value, now)
		if wait > 0 && strings.Contains(name, "-reset") && (wait <= usual || !slices.Contains(roomy, name)) && (!found || wait < soonest) {
			soonest, found = wait, true
		}
	}
	return soonest, found
}
