// Package quota decides how long to avoid a provider or model that is failing
// or nearly used up, and shares that between processes.
package quota

import (
	"slices"
	"strings"
	"time"
)

// A Cooldown is a time during which a target is avoided.
type Cooldown struct {
	// Target is a provider, or "provider/id".
	Target string    `json:"target"`
	Until  time.Time `json:"until"`
	// Reason is in our words. A provider's error text can quote the prompt.
	Reason string `json:"reason"`
	// Failed lists the models whose own requests failed.
	Failed []string `json:"failed,omitempty"`
}

// Cooldowns has at most one entry for each target.
type Cooldowns []Cooldown

// Covering returns the longest-lasting cooldown on a model at now, or nil.
func (list Cooldowns) Covering(provider, model string, now time.Time) *Cooldown {
	var longest *Cooldown
	for i := range list {
		c := &list[i]
		if (c.Target == provider || c.Target == model) && c.Until.After(now) && (longest == nil || c.Until.After(longest.Until)) {
			longest = c
		}
	}
	return longest
}

// Failed reports whether a request to this very model is behind a cooldown at now.
func (list Cooldowns) Failed(model string, now time.Time) bool {
	return slices.ContainsFunc(list, func(c Cooldown) bool { return c.Until.After(now) && slices.Contains(c.Failed, model) })
}

// Active returns the cooldowns that have not ended at now.
func (list Cooldowns) Active(now time.Time) Cooldowns {
	return slices.DeleteFunc(append(Cooldowns{}, list...), func(c Cooldown) bool { return !c.Until.After(now) })
}

// With returns the list with fresh added. A running cooldown is never shortened.
func (list Cooldowns) With(fresh Cooldown) Cooldowns {
	at, found := slices.BinarySearchFunc(list, fresh.Target, func(c Cooldown, target string) int { return strings.Compare(c.Target, target) })
	list = slices.Clone(list)
	if !found {
		return slices.Insert(list, at, fresh)
	}
	failed := slices.Compact(slices.Sorted(slices.Values(slices.Concat(list[at].Failed, fresh.Failed))))
	if fresh.Until.After(list[at].Until) {
		list[at] = fresh
	}
	list[at].Failed = failed
	return list
}
