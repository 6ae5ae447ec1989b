package workspace

import (
	"bytes"
	"maps"
	"slices"
	"time"

	"pi-auto/router/funds"
	"pi-auto/workspace/ledger"
)

// Ledger returns the count of spend that all the user's processes share.
func (w *Workspace) Ledger() *ledger.Ledger {
	if w.ledger == nil {
		w.ledger = ledger.At(w.Folder.Path("pi-auto", "ledger.jsonl"))
	}
	return w.ledger
}

// count adds to the funds what only the ledger knows: the budgets, and the windows of allowances.
func (w *Workspace) count(f *funds.Funds, settings *funds.Settings, now time.Time) {
	if !settings.Counts() {
		return
	}
	book, err := w.Ledger().Read()
	if f.Fault = err; book == nil {
		return
	}
	for _, period := range funds.Periods {
		if limit, set := settings.Budget.Of(period); set {
			f.Budgets = append(f.Budgets, book.Budget(period, limit, w.Session, now))
		}
	}
	for i := range f.Plans {
		plan := &f.Plans[i]
		allowance := settings.Plans[plan.Provider].Allowance
		for _, span := range slices.SortedFunc(maps.Keys(allowance), funds.Span.Compare) {
			length := span.Length()
			// The provider's own word is better than a count.
			same := func(w funds.Window) bool { return w.Length == length && w.Family == "" }
			lapsed := func(w funds.Window) bool { return same(w) && !w.ResetsAt.After(now) }
			if plan.Windows = slices.DeleteFunc(plan.Windows, lapsed); !slices.ContainsFunc(plan.Windows, same) {
				plan.Windows = append(plan.Windows, book.Meters[plan.Provider][span].Window(now, length, allowance[span]))
			}
		}
	}
}

// MentionsBudget reports whether a config that cannot be loaded seems to set a budget, or to have meant to.
func (w *Workspace) MentionsBudget() (mentions bool) {
	_, _ = w.layers(routerFile, w.ConfigPath, func(_ string, text []byte) error {
		mentions = mentions || bytes.Contains(bytes.ToLower(text), []byte(`"budget`))
		return nil
	})
	return mentions
}
