package funds

import (
	"errors"
	"testing"
	"time"

	"pi-auto/internal/testkit"
)

func TestTheMostUsedLimitIsNamed(t *testing.T) {
	soon := noon.Add(time.Hour)
	plans := []Plan{{"orbit", []Window{
		{Length: time.Hour, Used: 1, ResetsAt: noon},
		{Length: 5 * time.Hour, Used: 0.4, ResetsAt: soon},
		{Length: 7 * day, Used: 0.996, ResetsAt: soon},
		{Length: 7 * day, Family: "unused", Used: 1, ResetsAt: soon},
	}}}
	general := func(_ string, w *Window) bool { return w.Family == "" }
	for want, f := range map[string]Funds{
		"":                       {Plans: []Plan{{Provider: "orbit"}}},
		"orbit 7d 99%":           {Plans: plans, Budgets: []Budget{{Session, 0, 0}, {Day, 20, 5}}},
		"month $20.50 of $20.00": {Plans: plans, Budgets: []Budget{{Day, 20, 5}, {Month, 20, 20.5}}},
		"no cash":                {Budgets: []Budget{{Day, 0, 0}}},
		"cash stopped":           {Plans: plans, Fault: errors.New("disk full")},
	} {
		testkit.Equal(t, want, f.MostUsed(noon, general))
	}
}
