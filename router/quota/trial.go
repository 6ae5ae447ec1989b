package quota

import (
	"slices"
	"time"
)

// A Trial is the faults of one conversation since a model last answered it, each model's latest.
//
// Its methods that take a Memory leave the trial as it is, so that a store can run them twice.
type Trial []Fault

// After returns the trial with one more answer.
func (t Trial) After(fault Fault) Trial {
	if fault.Failure == None {
		return nil
	}
	return append(t.without(fault.Model), fault)
}

func (t Trial) without(model string) Trial {
	return slices.DeleteFunc(slices.Clone(t), func(f Fault) bool { return f.Model == model })
}

// Models returns the models that have failed, the latest last.
func (t Trial) Models() (models []string) {
	for _, fault := range t {
		models = append(models, fault.Model)
	}
	return models
}

// open returns the faults whose blame depends on what happens next.
func (t Trial) open() Trial {
	return slices.DeleteFunc(slices.Clone(t), func(f Fault) bool {
		return f.certain() || f.Failure == Overflow || f.Failure == Content
	})
}

// Hear records what the trial's next answer proves.
func (t Trial) Hear(m *Memory, s Settings, a *Answer, now time.Time) {
	switch fault := s.FaultIn(a, now); {
	case !s.Enabled, fault.Failure == Overflow, fault.Failure == Content:
	case fault.Failure == None:
		t.answeredBy(m, s, a, now)
	case fault.certain():
		m.blame(s, &fault, "", now)
	}
}

func (t Trial) answeredBy(m *Memory, s Settings, a *Answer, now time.Time) {
	m.acquit(a.Model, a.sent(now), now)

	guilty := t.open()
	if at := slices.IndexFunc(guilty, func(f Fault) bool { return f.Model == a.Model }); at >= 0 {
		// What has passed for this model was the network's trouble, for the others too.
		passed := guilty[at].kind()
		guilty = slices.DeleteFunc(guilty, func(f Fault) bool { return f.kind() == passed })
	}
	for _, fault := range append(guilty, m.reviewSuspects(guilty, a.Model, now)...) {
		m.blame(s, &fault, a.Model, now)
	}
	for _, low := range a.allHeaders().limits(a.Model, now).low(s.reserve()) {
		m.keepReserve(s, &low, now)
	}
}

// An Ending says why a trial ends with no answer.
type Ending string

// The endings.
const (
	// FallbacksSpent is a turn that had its chance to move.
	FallbacksSpent Ending = "spent"
	// NoFallback is work that the router placed but cannot move, such as a compaction. Blaming the
	// model is all that keeps the next such call away from it.
	NoFallback Ending = "unmoved"
	// HandPicked is a model that the user chose. Only trouble on the provider's side counts against it.
	HandPicked Ending = "hand-picked"
)

// Alike reports whether the trial's open faults all look the same, so that no model is to blame.
func (t Trial) Alike() bool {
	open := t.open()
	if len(open) == 0 || len(open) == 1 && len(t) > 1 {
		return false
	}
	return !slices.ContainsFunc(open, func(f Fault) bool { return f.kind() != open[0].kind() })
}

// End records the verdict on a trial that no model answered.
func (t Trial) End(m *Memory, s Settings, ending Ending, now time.Time) {
	// A limit can be over before the next turn, which should still try other fallbacks first.
	for _, fault := range t {
		if s.Enabled && ending == FallbacksSpent && fault.certain() {
			m.suspect(&fault, now)
		}
	}
	for _, fault := range t.open() {
		outage := fault.Failure == Overload || fault.Failure == ServerError || fault.Failure == NoAnswer
		switch {
		case !s.Enabled, ending == HandPicked && !outage:
		case ending == FallbacksSpent && t.Alike():
			m.suspect(&fault, now)
		default:
			m.blame(s, &fault, "", now)
		}
	}
}

// Report records an answer that stands alone, as if a fallback had answered after a failure.
func (m *Memory) Report(s Settings, a *Answer, now time.Time) {
	Trial{}.Hear(m, s, a, now)
	Trial{}.After(s.FaultIn(a, now)).End(m, s, NoFallback, now)
}
