package render

import (
	"pi-auto/eval/outcomes"
	"pi-auto/eval/stats"
)

// OutcomesPage shows the policies on a set of measured outcomes.
func OutcomesPage(report *outcomes.Report) *Page {
	page, own := &Page{}, report.Policies[0]
	tasks, resolved := count(report.Tasks, "task"), number(own.Quality, "%.1f%%")
	page.Line("On %s, the router resolves %s at %s for each.", tasks, resolved, dollars(own.Cost))
	page.Line("%s", verdict(own, measured))
	addRetry(page, report)
	addPolicies(page, report.Policies, "cost per task", "% resolved")
	const method = "These results are measured. Each task was routed with a table built from the other %d of %d folds."
	page.Line(method, report.Folds-1, report.Folds)
	page.Line("The figures are the mean over %s into folds.", count(report.Shuffles, "division"))
	page.Line("Overpay is cost over that of the cheapest mix of fixed points with the same rate; ~ is inside the noise.")
	addRivals(page, report.Retry.Rivals)
	return page
}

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
