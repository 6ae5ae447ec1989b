package quota

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Reading is how one window of a plan stood, by the provider's own account.
type Reading struct {
	Provider string `json:"provider"`
	// Family, if set, is the words in the ids of the only models that the window covers.
	Family string `json:"family,omitempty"`
	// Slot is the provider's name for the window, such as "5h" or "primary".
	Slot string `json:"slot"`
	// Minutes is the window's length, or 0 if it is not known.
	Minutes int `json:"minutes,omitempty"`
	// Used is a share from 0 to 1.
	Used     float64   `json:"used"`
	ResetsAt time.Time `json:"resetsAt"`
	// At is when the request was sent. A long reply is heard after later ones, but its headers came first.
	At time.Time `json:"at"`
}

// Length returns the window's length, or 0.
func (r *Reading) Length() time.Duration { return time.Duration(r.Minutes) * time.Minute }

// RunningAt reports whether the reading still says something of its window.
func (r *Reading) RunningAt(now time.Time) bool {
	return r.ResetsAt.After(now) && !r.fromTheFuture(now)
}

func (r *Reading) fromTheFuture(now time.Time) bool { return r.At.Sub(now) > clockSkew }

func (r *Reading) target() string {
	if r.Family == "" {
		return r.Provider
	}
	return familyTarget(r.Provider, r.Family)
}

// sameWindow goes by length where it can: Codex's week is "secondary" on one plan and "primary" on another.
func (r *Reading) sameWindow(other *Reading) bool {
	if r.Provider != other.Provider || r.Family != other.Family {
		return false
	}
	if r.Minutes > 0 && other.Minutes > 0 {
		return r.Minutes == other.Minutes
	}
	return r.Slot == other.Slot
}

// repeats reports whether the reading adds nothing to an old one. A reset that is given as a wait comes out a
// little different each time.
func (r *Reading) repeats(old *Reading, now time.Time) bool {
	drift := min(time.Minute, old.ResetsAt.Sub(now)/100)
	return old.RunningAt(now) && r.Used == old.Used && r.Minutes == old.Minutes &&
		r.ResetsAt.Sub(old.ResetsAt).Abs() <= drift
}

// Readings has the latest reading of each window, by provider, family and length. One whose window has reset
// stays, since it shows that its provider is a plan.
type Readings []Reading

// A provider cannot fill the file by naming ever new windows.
const mostWindows = 32

// A Sighting is what one answer shows of its provider's plan.
type Sighting struct {
	provider string
	sent     time.Time
	readings Readings
	// metered is set for an answer that has an API key's limits and no plan's.
	metered bool
}

// SightingIn reads an answer. A window that states no reset is taken to last as long as such a cooldown would.
func (s Settings) SightingIn(a *Answer, now time.Time) Sighting {
	provider, id, _ := strings.Cut(a.Model, "/")
	sighting := Sighting{provider: provider, sent: a.sent(now)}
	all := a.allHeaders().limits(a.Model, now)
	for _, l := range all {
		// Codex fills the slot of a window that a plan does not have with zeros.
		if l.slot == "" || l.used == 0 && l.length == 0 && l.wait == 0 {
			continue
		}
		if l.target == a.Model {
			l.family = dashed(id)
		}
		wait := min(s.waitFor(&l), max(l.length, longestCooldown))
		sighting.readings = append(sighting.readings, Reading{
			Provider: provider, Family: l.family, Slot: l.slot, Minutes: int(l.length / time.Minute),
			Used: min(l.used, 1), ResetsAt: now.Add(wait).Truncate(time.Millisecond).UTC(), At: sighting.sent.UTC(),
		})
	}
	sighting.metered = len(all) > 0 && len(sighting.readings) == 0 && a.Failure() == None
	return sighting
}

// SightingOf is that of an answer whose windows an agent has read itself. With none, it came through an API key.
func SightingOf(provider string, windows Readings, now time.Time) Sighting {
	for i := range windows {
		windows[i].Provider, windows[i].At = provider, now.UTC()
	}
	return Sighting{provider: provider, sent: now, readings: windows, metered: len(windows) == 0}
}

// HasWindows reports whether the answer showed any window of a plan.
func (s *Sighting) HasWindows() bool { return len(s.readings) > 0 }

// After returns the list with what an answer has shown. It leaves the list itself as it is.
func (list Readings) After(s *Sighting, now time.Time) Readings {
	list = slices.Clone(list)
	for _, fresh := range s.readings {
		// A reading from a clock that was far ahead is neither believed nor erased.
		same := func(old Reading) bool { return old.sameWindow(&fresh) && !old.fromTheFuture(now) }
		stands := func(old Reading) bool { return same(old) && (old.At.After(s.sent) || fresh.repeats(&old, now)) }
		if slices.ContainsFunc(list, stands) {
			continue
		}
		if list = slices.DeleteFunc(list, same); list.count(s.provider) < mostWindows {
			list = append(list, fresh)
		}
	}
	list = slices.DeleteFunc(list, func(old Reading) bool {
		if old.Provider != s.provider || old.At.After(s.sent) {
			return false
		}
		// The user has changed to an API key, or to a plan with other windows.
		shown := slices.ContainsFunc(s.readings, func(fresh Reading) bool { return fresh.sameWindow(&old) })
		return s.metered || len(s.readings) > 0 && !shown && !old.RunningAt(now)
	})
	slices.SortStableFunc(list, func(a, b Reading) int {
		return cmp.Or(
			cmp.Compare(a.Provider, b.Provider),
			cmp.Compare(a.Family, b.Family),
			cmp.Compare(a.Minutes, b.Minutes),
			cmp.Compare(a.Slot, b.Slot),
			a.At.Compare(b.At),
		)
	})
	return list
}

func (list Readings) count(provider string) (windows int) {
	for i := range list {
		if list[i].Provider == provider {
			windows++
		}
	}
	return windows
}
