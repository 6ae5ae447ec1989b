package quota

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"pi-auto/pi/catalog"
)

// A limit is what an answer's headers say of one of the provider's limits. Cooldowns and readings both come from it.
type limit struct {
	// target is the provider, or those of its models that the limit covers.
	target string
	// family is set when the limit's name singles out some models.
	family string
	used   float64
	// wait is the time until the reset. It counts only when it is stated.
	wait   time.Duration
	stated bool
	// slot is the provider's name for a plan's window, such as "5h" or "primary". Any other limit has none.
	slot string
	// length is 0 if it is not known.
	length time.Duration
}

type limits []limit

// limits returns all that the headers of a model's answer show.
func (h headers) limits(model string, now time.Time) (all limits) {
	provider := providerOf(model)
	for _, name := range slices.Sorted(maps.Keys(h)) {
		used, resets, ok := h.shareUsed(name)
		if !ok {
			continue
		}
		l := limit{target: provider, family: h.familyOf(name, provider), used: used}
		if l.family != "" {
			l.target = familyTarget(provider, l.family)
		} else if catalog.IsGateway(provider) {
			l.target = model
		}
		for _, reset := range resets {
			if wait, ok := waitUntil(h[reset], now); ok {
				l.wait, l.stated = max(l.wait, wait), true
			}
		}
		l.slot, l.length = h.planWindow(name)
		all = append(all, l)
	}
	return all
}

// shareUsed reads a header that tells how much of a limit is used, and names those that may hold its reset.
func (h headers) shareUsed(name string) (used float64, resets []string, ok bool) {
	value, ok := h.number(name)
	if !ok {
		return 0, nil, false
	}
	if plan, found := strings.CutSuffix(name, "-used-percent"); found {
		return value / 100, []string{plan + "-reset-after-seconds", plan + "-reset-at"}, true
	}
	if plan, found := strings.CutSuffix(name, "-utilization"); found {
		return value, []string{plan + "-reset"}, true
	}
	before, after, found := strings.Cut(name, "-remaining")
	size, _ := h.number(before + "-limit" + after)
	if used = 1; size > 0 {
		used -= value / size
	}
	return used, []string{before + "-reset" + after}, found && (size > 0 || value == 0)
}

// Only these two forms are taken for a plan, since no budget caps what a plan pays for.
var (
	anthropicWindow = lazyPattern(`^anthropic-ratelimit-unified-(\d+[mhdw])(?:[_-].+)?-utilization$`)
	codexWindow     = lazyPattern(`^(x-codex-(?:.+-)?(primary|secondary))-used-percent$`)
)

// planWindow returns the slot and the length of the window whose use a header tells, if it is a plan's.
func (h headers) planWindow(name string) (slot string, length time.Duration) {
	if groups := anthropicWindow().FindStringSubmatch(name); groups != nil {
		return groups[1], spanIn(groups[1])
	}
	if groups := codexWindow().FindStringSubmatch(name); groups != nil {
		minutes, _ := h.number(groups[1] + "-window-minutes")
		return groups[2], seconds(60 * minutes).Round(time.Minute)
	}
	return "", 0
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

// low returns the limits that have no more than the reserve left.
func (all limits) low(reserve float64) limits {
	return slices.DeleteFunc(slices.Clone(all), func(l limit) bool { return !(1-l.used <= reserve+1e-9) })
}

// lastReset returns the wait until every limit that covers a model has reset.
func (all limits) lastReset(model string) (wait time.Duration, stated bool) {
	for _, l := range all {
		if l.stated && covers(l.target, providerOf(model), model) {
			wait, stated = max(wait, l.wait), true
		}
	}
	return wait, stated
}

// lastsFor returns how long what is left of a window would last at an even pace, or 0 if that is not known.
func (l *limit) lastsFor() time.Duration {
	if !l.stated || l.used >= 1 {
		return 0
	}
	return time.Duration((1 - l.used) * float64(l.length)).Round(time.Second)
}
