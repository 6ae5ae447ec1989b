package quota

import (
	"slices"
	"time"
)

// Memory is what all processes know of failures.
type Memory struct {
	Cooldowns Cooldowns `json:"cooldowns"`
	// Suspects are oldest first.
	Suspects []Suspect `json:"suspects,omitempty"`
}

// A Suspect is a model that failed in a turn that no model answered. It is not avoided. But a turn tries
// only a few models, so the next one looks for its fallbacks elsewhere, and finds a healthy one in the end.
type Suspect struct {
	Model   string  `json:"model"`
	Failure Failure `json:"failure"`
	Status  int     `json:"status,omitempty"`
	// Certain is set for a fault that needed no trial, and so has had its cooldown.
	Certain bool      `json:"certain,omitempty"`
	Shared  bool      `json:"mayBeShared,omitempty"`
	At      time.Time `json:"at"`
}

const suspicionLasts = 24 * time.Hour

func (s *Suspect) fault() Fault {
	return Fault{Model: s.Model, Failure: s.Failure, Status: s.Status, target: s.Model, mayBeShared: s.Shared}
}

func (m *Memory) suspectsAt(now time.Time) []Suspect {
	return slices.DeleteFunc(
		slices.Clone(m.Suspects),
		func(s Suspect) bool { return now.Sub(s.At).Abs() > suspicionLasts },
	)
}

// SuspectModels returns the suspects at now, oldest first.
func (m *Memory) SuspectModels(now time.Time) (models []string) {
	for _, suspect := range m.suspectsAt(now) {
		models = append(models, suspect.Model)
	}
	return models
}

func (m *Memory) suspect(fault *Fault, now time.Time) {
	m.Suspects = slices.DeleteFunc(m.suspectsAt(now), func(s Suspect) bool { return s.Model == fault.Model })
	m.Suspects = append(
		m.Suspects,
		Suspect{fault.Model, fault.Failure, fault.Status, fault.certain(), fault.mayBeShared, now},
	)
}

// reviewSuspects settles suspicions once a model has answered, and returns those that are confirmed. The
// models that failed alike share a fate: one that fails again convicts them, and one that answers clears them.
func (m *Memory) reviewSuspects(guilty Trial, healthy string, now time.Time) (confirmed Trial) {
	suspects := slices.DeleteFunc(m.suspectsAt(now), func(s Suspect) bool { return s.Certain })
	convicted := map[string]bool{}
	for _, suspect := range suspects {
		fault := suspect.fault()
		again := slices.ContainsFunc(guilty, func(f Fault) bool { return f.Model == fault.Model && f.kind() == fault.kind() })
		if again || suspect.Model == healthy {
			convicted[fault.kind()] = convicted[fault.kind()] || again
		}
	}
	m.Suspects = nil
	for _, suspect := range suspects {
		fault := suspect.fault()
		switch isConvicted, settled := convicted[fault.kind()]; {
		case !settled:
			m.Suspects = append(m.Suspects, suspect)
		case isConvicted && suspect.Model != healthy && !slices.Contains(guilty.Models(), suspect.Model):
			confirmed = append(confirmed, fault)
		}
	}
	return confirmed
}

// blame starts a fault's cooldown. healthy is the model that answered in its place, if one did.
func (m *Memory) blame(s Settings, fault *Fault, healthy string, now time.Time) {
	m.cool(s, fault.target, fault, []string{fault.Model}, now)
	provider := fault.Provider()
	if !fault.mayBeShared || providerOf(healthy) == provider {
		return
	}
	var alike []string
	for _, c := range m.Cooldowns.Active(now) {
		if c.Target != provider && providerOf(c.Target) == provider && c.Reason == fault.Reason() {
			alike = append(alike, c.Failed...)
		}
	}
	if len(alike) > 1 {
		m.cool(s, provider, fault, alike, now)
	}
}

func (m *Memory) cool(s Settings, target string, fault *Fault, failed []string, now time.Time) {
	fresh, wait := Cooldown{Target: target, Since: now, Reason: fault.Reason(), Failed: failed}, fault.wait
	if !fault.stated {
		fresh.Strikes = 1
		if at := m.Cooldowns.latest(target, now); at >= 0 {
			// Twenty subagents that fail at once are one failure, not twenty.
			if old := &m.Cooldowns[at]; old.activeAt(now) {
				fresh.Strikes = max(1, old.Strikes)
			} else {
				fresh.Strikes = old.Strikes + 1
			}
		}
		wait = s.guessedWait(fault.Failure, fresh.Strikes-1)
	}
	if fresh.Until = now.Add(min(wait, longestCooldown)); wait > 0 {
		m.Cooldowns = m.Cooldowns.With(fresh)
	}
}

// keepReserve sets aside what a low limit covers. Unless the user has asked for a reserve, a plan's is let go
// once the reset is so near that the window is on pace: it would only lapse.
func (m *Memory) keepReserve(s Settings, low *limit, now time.Time) {
	wait := s.waitFor(low)
	held := wait
	if s.ReserveRatio == nil {
		held -= low.lastsFor()
	}
	if held > 0 {
		fresh := Cooldown{Target: low.target, Since: now, Reason: "plan nearly used up"}
		fresh.Until = now.Add(min(wait, longestCooldown))
		m.Cooldowns = m.Cooldowns.With(fresh.endingAt(now.Add(held)))
	}
}

// acquit forgets what was guessed about a model that has answered. A guess about its provider or family
// still holds for the others that failed.
func (m *Memory) acquit(model string, sent, now time.Time) {
	var kept, narrowed Cooldowns
	for _, c := range m.Cooldowns {
		disproved := c.Strikes > 0 && c.Since.Before(sent) && covers(c.Target, providerOf(model), model)
		if !disproved {
			kept = append(kept, c)
			continue
		}
		for _, failed := range c.Failed {
			if failed != model && c.activeAt(now) {
				narrowed = append(narrowed, Cooldown{
					Target: failed, Since: now, Until: c.Until, Reason: c.Reason, Failed: []string{failed}, Strikes: c.Strikes,
				})
			}
		}
	}
	for _, c := range narrowed {
		kept = kept.With(c)
	}
	m.Cooldowns = kept
}
