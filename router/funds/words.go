package funds

import (
	"fmt"
	"math"
	"time"
)

// Percent rounds a share. It is 100 for what is spent, and only for that.
func Percent(used float64) int {
	if used >= 1 {
		return 100
	}
	return min(int(math.Round(100*used)), 99)
}

// MostUsed names, in a few words, the running window or the budget with the largest share used, or returns "".
// A budget of 0 never moves, and so is named only when there is nothing else.
func (f *Funds) MostUsed(now time.Time, matters func(provider string, w *Window) bool) (words string) {
	if f.Fault != nil {
		return "cash stopped"
	}
	most := -1.0
	for _, plan := range f.Plans {
		for _, w := range plan.Windows {
			if used := min(w.Used, 1); used > most && w.ResetsAt.After(now) && matters(plan.Provider, &w) {
				most, words = used, fmt.Sprintf("%s %s %d%%", plan.Provider, w.Name(), Percent(used))
			}
		}
	}
	for _, b := range f.Budgets {
		if b.Limit > 0 && b.Used() >= most {
			most, words = b.Used(), fmt.Sprintf("%s $%.2f of $%.2f", b.Period, b.Spent, b.Limit)
		}
	}
	if words == "" && f.CashStopped() {
		return "no cash"
	}
	return words
}
