package render

import (
	"pi-auto/eval/outcomes"
	"pi-auto/eval/stats"
)

func addRetry(page *Page, report *outcomes.Report) {
	retry, _ := stats.Find(report.Policies, "retry")
	page.Line("With one retry it resolves %s at %s, for an overpay of %s.",
		number(retry.Quality, "%.1f%%"), dollars(retry.Cost), overpay(retry))
	page.Line("That is simulated: a user retries %.4g%% of the failures and %.4g%% of the successes.",
		100*report.Retry.Notice, 100*report.Retry.FalseAlarm)
}

func addRivals(page *Page, rivals []stats.Policy) {
	if len(rivals) == 0 {
		return
	}
	page.Section("Beside fixed models that may also try again (simulated)")
	page.Line("Here overpay is measured against them too. Only those within 10%% of the best value are listed.")
	shown := []stats.Policy{rivals[0]}
	for _, rival := range rivals[1:] {
		if rival.Overpay <= 1.1 {
			shown = append(shown, rival)
		}
	}
	addPolicies(page, shown, "cost per task", "% resolved")
}
