// Package quota decides how long to avoid a provider or model that is failing or nearly used up, and
// shares that between processes.
//
// An Answer is what a provider said to one request, and a Fault is a failed one. No list of phrases
// keeps up with providers, so most faults prove nothing on their own. A Trial collects them until some
// model answers, which puts the blame on those that failed, or until the turn gives up: if they all
// failed alike, the request or the network was to blame. A model that is blamed gets a Cooldown. The
// Memory holds those, ended ones too, since a failure that comes back earns a longer one.
//
// An answer can also say how much of each window of a plan is used. That is a Reading. The latest of each window
// is shared too, for package funds to pace by.
package quota

import (
	"slices"
	"strings"
	"time"
)

// A Cooldown is a time during which a target is avoided.
type Cooldown struct {
	// Target is a provider, "provider/id", or a family such as "anthropic/*opus*".
	Target string    `json:"target"`
	Since  time.Time `json:"since,omitzero"`
	Until  time.Time `json:"until"`
	// FreeFrom, if set, ends the cooldown before Until. From then on, what is left of a plan is on pace.
	FreeFrom time.Time `json:"freeFrom,omitzero"`
	// Reason is in our words. A provider's error text can quote the prompt.
	Reason string `json:"reason"`
	// Failed lists the models whose own requests failed.
	Failed []string `json:"failed,omitempty"`
	// Strikes counts the cooldowns in a row whose length was a guess. It is 0 if the provider stated it.
	Strikes int `json:"strikes,omitempty"`
}

// Clocks that share a home folder differ by less than this.
const clockSkew = time.Hour

// fromTheFuture reports whether the cooldown was written under a clock that was far ahead of now.
func (c *Cooldown) fromTheFuture(now time.Time) bool {
	return c.Since.Sub(now) > clockSkew || c.Until.Sub(now) > longestCooldown+clockSkew
}

// End returns when the target stops being avoided.
func (c *Cooldown) End() time.Time {
	if c.FreeFrom.IsZero() {
		return c.Until
	}
	return c.FreeFrom
}

func (c Cooldown) endingAt(end time.Time) Cooldown {
	if c.FreeFrom = end; !end.Before(c.Until) {
		c.FreeFrom = time.Time{}
	}
	return c
}

func (c *Cooldown) activeAt(now time.Time) bool { return c.End().After(now) && !c.fromTheFuture(now) }

// Refuses reports whether the target turns the account away, as opposed to being busy or used up.
func (c *Cooldown) Refuses() bool {
	return strings.HasPrefix(c.Reason, string(Refused)) || strings.HasPrefix(c.Reason, string(SignedOut))
}

// Cooldowns is a list in which a target has at most one entry for any moment.
type Cooldowns []Cooldown

// Covering returns the longest-lasting cooldown on a model at now, or nil.
func (list Cooldowns) Covering(provider, model string, now time.Time) *Cooldown {
	var longest *Cooldown
	for i := range list {
		c := &list[i]
		if covers(c.Target, provider, model) && c.activeAt(now) && (longest == nil || c.End().After(longest.End())) {
			longest = c
		}
	}
	return longest
}

// Failed reports whether a request to this very model is behind a cooldown at now.
func (list Cooldowns) Failed(model string, now time.Time) bool {
	return slices.ContainsFunc(list, func(c Cooldown) bool { return slices.Contains(c.Failed, model) && c.activeAt(now) })
}

// Active returns the cooldowns in force at now, in the order of their targets.
func (list Cooldowns) Active(now time.Time) Cooldowns {
	active := slices.DeleteFunc(append(Cooldowns{}, list...), func(c Cooldown) bool { return !c.activeAt(now) })
	slices.SortFunc(active, func(a, b Cooldown) int { return strings.Compare(a.Target, b.Target) })
	return active
}

// latest returns the index of a target's cooldown that is running or ended lately, or -1.
func (list Cooldowns) latest(target string, now time.Time) int {
	return slices.IndexFunc(list, func(c Cooldown) bool {
		return c.Target == target && !c.fromTheFuture(now) && now.Sub(c.Until) < longestCooldown
	})
}

// Ended cooldowns make way by count and not by age, so that a wrong clock erases nothing.
const mostRemembered = 200

// With returns the list with a cooldown that starts at fresh.Since. A running one is never shortened.
func (list Cooldowns) With(fresh Cooldown) Cooldowns {
	list = slices.Clone(list)
	if at := list.latest(fresh.Target, fresh.Since); at >= 0 {
		if old := list[at]; old.activeAt(fresh.Since) {
			failed := slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Failed, fresh.Failed))))
			if old.End().After(fresh.End()) {
				fresh = old
			}
			fresh.Failed = failed
		}
		list = slices.Delete(list, at, at+1)
	}
	if len(list) >= mostRemembered {
		oldest := max(0, slices.IndexFunc(list, func(c Cooldown) bool { return !c.activeAt(fresh.Since) }))
		list = slices.Delete(list, oldest, oldest+1)
	}
	return append(list, fresh)
}
