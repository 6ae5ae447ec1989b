package quota

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"pi-auto/pi/catalog"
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

// A lowLimit has no more than the reserve left.
type lowLimit struct {
	target string
	// narrowed is set when the limit's name singles out some models.
	narrowed bool
	wait     time.Duration
	stated   bool
}

type lowLimits []lowLimit

// lowLimits returns the limits that the headers of a model's answer show to be nearly spent.
func (h headers) lowLimits(model string, reserve float64, now time.Time) (low lowLimits) {
	provider := providerOf(model)
	for _, name := range slices.Sorted(maps.Keys(h)) {
		left, resets, ok := h.shareLeft(name)
		if !ok || left > reserve+1e-9 {
			continue
		}
		limit := lowLimit{target: provider}
		if family := h.familyOf(name, provider); family != "" {
			limit.target, limit.narrowed = familyTarget(provider, family), true
		} else if catalog.IsGateway(provider) {
			limit.target = model
		}
		for _, reset := range resets {
			if wait, ok := waitUntil(h[reset], now); ok {
				limit.wait, limit.stated = max(limit.wait, wait), true
			}
		}
		low = append(low, limit)
	}
	return low
}

// familyOf returns the family that a header's limit covers. Codex gives such a limit a code name, and
// says in another header which model that stands for.
func (h headers) familyOf(name, provider string) string {
	family := familyOfLimit(name, provider)
	if start := strings.Index(name, family); family != "" && start >= 0 {
		return cmp.Or(dashed(h[name[:start+len(family)]+"-limit-name"]), family)
	}
	return family
}

// narrowedTarget returns whom a refusal covers if the headers put it down to some models' own limit, else "".
func (h headers) narrowedTarget(model string, low lowLimits) (target string) {
	provider := providerOf(model)
	if familyOfLimit(h["anthropic-ratelimit-unified-representative-claim"], provider) != "" {
		target = model
	}
	for _, limit := range low {
		switch {
		case !limit.narrowed:
			return ""
		case covers(limit.target, provider, model):
			target = limit.target
		default:
			target = cmp.Or(target, model)
		}
	}
	return target
}

// lastReset returns the wait until every low limit that covers a model has reset.
func (low lowLimits) lastReset(model string) (wait time.Duration, stated bool) {
	for _, limit := range low {
		if limit.stated && covers(limit.target, providerOf(model), model) {
			wait, stated = max(wait, limit.wait), true
		}
	}
	return wait, stated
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
		if wait > 0 && strings.Contains(name, "-reset") && (wait <= usual || !slices.Contains(roomy, name)) &&
			(!found || wait < soonest) {
			soonest, found = wait, true
		}
	}
	return soonest, found
}
