package quota

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// headers have lower-case names.
type headers map[string]string

func (h headers) set(name, value string) {
	// Overage is what is billed once a plan is spent. Having none left stops nothing while the plan has room.
	if name = strings.ToLower(strings.TrimSpace(name)); !overageText().MatchString(name) {
		h[name] = strings.TrimSpace(value)
	}
}

var overageText = lazyPattern(`overage|credits|extra.usage`)

func (a *Answer) allHeaders() headers {
	all := make(headers, len(a.Headers))
	for name, value := range a.Headers {
		all.set(name, value)
	}
	for i := range a.Events {
		a.Events[i].addTo(all)
	}
	return all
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

// narrowedTarget returns whom a refusal covers if the headers put it down to some models' own limit, else "".
func (h headers) narrowedTarget(model string, low limits) (target string) {
	provider := providerOf(model)
	if familyOfLimit(h["anthropic-ratelimit-unified-representative-claim"], provider) != "" {
		target = model
	}
	for _, limit := range low {
		switch {
		case limit.family == "":
			return ""
		case covers(limit.target, provider, model):
			target = limit.target
		default:
			target = cmp.Or(target, model)
		}
	}
	return target
}

// soonestReset is for when no limit is shown to be low. One that is shown to have
// room may still have refused a large request, but must not lengthen the usual wait.
func (h headers) soonestReset(usual time.Duration, now time.Time) (soonest time.Duration, found bool) {
	var roomy []string
	for name := range h {
		if _, resets, ok := h.shareUsed(name); ok {
			roomy = append(roomy, resets...)
		}
	}
	for name, value := range h {
		wait, _ := waitUntil(value, now)
		if wait > 0 && strings.Contains(name, "-reset") && (wait <= usual || !slices.Contains(roomy, name)) &&
			(!found || wait < soonest) {
			soonest, found = wait, true
		}
	}
	return soonest, found
}
