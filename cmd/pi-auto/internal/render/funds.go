package render

import (
	"fmt"
	"math"
	"strings"
	"time"

	"pi-auto/internal/figure"
	"pi-auto/router/funds"
)

// A PlanWindow is one window of a plan in JSON.
type PlanWindow struct {
	Provider string  `json:"provider"`
	Window   string  `json:"window"`
	Used     float64 `json:"used"`
	// ResetsAt is null once the window has reset, and until the next reading.
	ResetsAt  *time.Time `json:"resetsAt"`
	RunsOutAt time.Time  `json:"runsOutAt,omitzero"`
}

// A BudgetUse is one budget in JSON.
type BudgetUse struct {
	Period funds.Period `json:"period"`
	Limit  float64      `json:"limit"`
	// Spent is null while the spend cannot be counted.
	Spent     figure.Figure `json:"spent"`
	RunsOutAt time.Time     `json:"runsOutAt,omitzero"`
}

func fundsJSON(f *funds.Funds, now time.Time) (windows []PlanWindow, budgets []BudgetUse) {
	windows, budgets = []PlanWindow{}, []BudgetUse{}
	if f == nil {
		return windows, budgets
	}
	for _, plan := range f.Plans {
		for _, w := range plan.Windows {
			view := PlanWindow{Provider: plan.Provider, Window: w.Name()}
			if w.ResetsAt.After(now) {
				view.Used, view.ResetsAt = min(w.Used, 1), new(w.ResetsAt.In(now.Location()))
				view.RunsOutAt, _ = w.RunsOut(now)
			}
			windows = append(windows, view)
		}
	}
	for _, b := range f.Budgets {
		view := BudgetUse{Period: b.Period, Limit: b.Limit, Spent: figure.Figure(math.NaN())}
		if f.Fault == nil {
			view.Spent = figure.Figure(b.Spent)
			view.RunsOutAt, _ = b.RunsOut(now)
		}
		budgets = append(budgets, view)
	}
	return windows, budgets
}

// addFunds shows each window and budget with a bar and a forecast. It adds nothing for a user who has neither.
func addFunds(page *Page, f *funds.Funds, now time.Time) {
	if f == nil {
		return
	}
	page.Section("Plans and budgets")
	for _, plan := range f.Plans {
		if len(plan.Windows) == 0 {
			addBeside(page, "", plan.Provider+" is a plan, with no reading yet")
		}
		for _, w := range plan.Windows {
			addWindow(page, plan.Provider, &w, now)
		}
	}
	if f.Fault != nil {
		addBeside(page, "", "cash is stopped, as the spend cannot be counted")
		return
	}
	for _, b := range f.Budgets {
		addBudget(page, &b, now)
	}
}

func addWindow(page *Page, provider string, w *funds.Window, now time.Time) {
	name := provider + " " + w.Name()
	if !w.ResetsAt.After(now) {
		addBeside(page, bar(0), name+", not read since it reset")
		return
	}
	addBeside(page, bar(w.Used), name+", resets "+moment(w.ResetsAt, now))
	switch at, early := w.RunsOut(now); {
	case w.Used >= 1:
		addBeside(page, "", "spent; any answer until then counts as cash")
	case w.Length > 0:
		addForecast(page, at, early, now)
	}
}

func addBudget(page *Page, b *funds.Budget, now time.Time) {
	about := fmt.Sprintf("%s budget, $%.2f of $%.2f", b.Period, b.Spent, b.Limit)
	_, renews := b.Period.Bounds(now)
	if !renews.IsZero() && b.Limit > 0 {
		about += ", resets " + moment(renews, now)
	}
	addBeside(page, bar(b.Used()), about)
	switch at, early := b.RunsOut(now); {
	case b.Used() >= 1:
		addBeside(page, "", "no cash is sent; /auto allow USD adds to it")
	case !renews.IsZero():
		addForecast(page, at, early, now)
	}
}

func addForecast(page *Page, at time.Time, early bool, now time.Time) {
	if early {
		addBeside(page, "", "at this pace, runs out "+moment(at, now))
	} else {
		addBeside(page, "", "at this pace, lasts until the reset")
	}
}

const (
	barCells = 10
	// The margin holds a bar with its percentage.
	marginColumns = barCells + len(" 100%")
	// Pi indents a notice by one column at each side.
	besideColumns = proseColumns - 2 - marginColumns - 4
)

// addBeside adds text to the right of a margin.
func addBeside(page *Page, margin, text string) {
	for _, line := range wrapAt(Clean(text), besideColumns) {
		page.Line("  %-*s  %s", marginColumns, margin, line)
		margin = ""
	}
}

// bar is full only for what is spent.
func bar(used float64) string {
	full := barCells
	if used < 1 {
		full = min(int(math.Round(used*barCells)), barCells-1)
	}
	return fmt.Sprintf("%s%s %3d%%", strings.Repeat("█", full), strings.Repeat("░", barCells-full), funds.Percent(used))
}

// moment names a time to come by its weekday, where that leaves no doubt.
func moment(at, now time.Time) string {
	at = at.In(now.Location())
	today, tomorrow := funds.Day.Bounds(now)
	switch {
	case at.Before(tomorrow):
		return at.Format("today 15:04")
	case at.Before(today.AddDate(0, 0, 7)):
		return at.Format("Monday 15:04")
	}
	return at.Format("2 January 15:04")
}
