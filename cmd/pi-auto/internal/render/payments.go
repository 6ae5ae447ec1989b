package render

import (
	"strconv"

	"pi-auto/eval/stats"
	"pi-auto/internal/figure"
)

// addCash says how the router and the models that were used would have fared under the user's plans and budgets.
func addCash(page *Page, r *Replay) {
	if !r.Funded {
		return
	}
	own := r.Router()
	used, _ := stats.Find(r.Policies, "as-recorded")
	const cash = "Under your plans and budgets, %s of pi-auto's cost is cash, and %s of your models'."
	page.Line(cash, dollars(figure.Figure(own.Cash)), dollars(figure.Figure(used.Cash)))
	if own.Refused+used.Refused > 0 {
		const refused = "A spent plan or budget would have refused %s under pi-auto, and %d under your models."
		page.Line(refused, count(own.Refused, "request"), used.Refused)
	}
}

func addPayments(page *Page, r *Replay) {
	if !r.Funded {
		return
	}
	table := page.Table("Under your plans and budgets (only the router paces)", "policy", ">est. cash", ">refused")
	for _, policy := range r.Policies {
		table.Row(policy.Name, dollars(figure.Figure(policy.Cash)), strconv.Itoa(policy.Refused))
	}
	page.Prose("")
	page.Line("A refused request counts in cost and quality, as if it were made after the wait, but not in cash.")
}
