// Package funds says what is left to pay with: the room in a user's plans, and in their budgets for cash.
//
// A Plan is a subscription with one provider. It has Windows, each a share of some allowance that is used and
// then reset. A window's pace is the share of its time that is left over the share of its room that is left:
// above 1, it will run out before the reset. Any other model with a price is cash, and so is a plan that is
// spent but still answers. A Budget caps the cash of one Period.
//
// Funds is all of that at one moment. It is a plain value: live routing fills it from readings and a ledger,
// and a replay from its own counts.
package funds

import (
	"math"
	"strings"
	"time"

	"pi-auto/router/quota"
)

// Funds is how the plans and budgets stand. The zero value has neither, and changes no decision.
type Funds struct {
	Plans   []Plan
	Budgets []Budget
	// Fault, if set, is why the spend cannot be read or recorded. It stops cash as a spent budget does.
	Fault error
}

// A Plan is a provider that the user subscribes to. It may have no windows that are known.
type Plan struct {
	Provider string
	Windows  []Window
}

// A Window is one limit of a plan.
type Window struct {
	// Family, if set, is the words in the ids of the only models that it covers, such as "sonnet".
	Family string
	// Length is 0 if it is not known.
	Length time.Duration
	// Slot is the provider's own name for the window, which stands in for a length that is not known.
	Slot string
	// Used is a share. From 1 on, the window is spent.
	Used     float64
	ResetsAt time.Time
}

// Name returns the window's span, such as "5h", then its family if it has one.
func (w *Window) Name() string {
	if w.Length == 0 {
		return strings.TrimSpace(w.Slot + " " + w.Family)
	}
	return strings.TrimSpace(string(SpanOf(w.Length)) + " " + w.Family)
}

// Covers reports whether the window limits a model of its provider.
func (w *Window) Covers(id string) bool { return w.Family == "" || quota.InFamily(id, w.Family) }

// Pace is the share of the window's time that is left over the share of its room that is left. It is +Inf when
// the window is spent, and 0 once it has reset.
func (w *Window) Pace(now time.Time) float64 {
	left := w.ResetsAt.Sub(now)
	switch {
	case left <= 0:
		return 0
	case w.Used >= 1:
		return math.Inf(1)
	case w.Length == 0:
		return 1
	}
	return min(1, float64(left)/float64(w.Length)) / (1 - w.Used)
}

// Tightest returns the window with the highest pace among those that cover a model, or nil if none is running.
func (p *Plan) Tightest(id string, now time.Time) (tightest *Window, pace float64) {
	for i := range p.Windows {
		// Of two spent windows, the one that resets last is the one to wait for.
		w := &p.Windows[i]
		if own := w.Pace(now); (own > pace || own > 0 && own == pace && w.ResetsAt.After(tightest.ResetsAt)) && w.Covers(id) {
			tightest, pace = w, own
		}
	}
	return tightest, pace
}

// Plan returns a provider's plan, or nil if it has none.
func (f *Funds) Plan(provider string) *Plan {
	for i := range f.Plans {
		if f.Plans[i].Provider == provider {
			return &f.Plans[i]
		}
	}
	return nil
}

// OnPlan reports whether a plan with room pays for a request to a model.
func (f *Funds) OnPlan(provider, id string, now time.Time) bool {
	plan := f.Plan(provider)
	if plan == nil {
		return false
	}
	_, pace := plan.Tightest(id, now)
	return !math.IsInf(pace, 1)
}

// LeastPace returns the pace of the plan with the most room for its time, by the windows that cover all its models.
func (f *Funds) LeastPace(now time.Time) float64 {
	least := math.Inf(1)
	for i := range f.Plans {
		_, pace := f.Plans[i].Tightest("", now)
		least = min(least, pace)
	}
	return least
}
