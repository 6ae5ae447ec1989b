package router

import (
	"fmt"
	"slices"
	"strings"

	"pi-auto/router/funds"
)

// How a reset is told. A plan's window is rarely longer than a week.
const resetLayout = "Mon 2 Jan 15:04"

// Scarcity says what makes an endpoint count dearer than its price, or returns "".
func (n *Need) Scarcity(e *Endpoint) string {
	if n.Funds == nil {
		return ""
	}
	if plan := n.Funds.Plan(e.Model.Provider); plan != nil {
		window, pace := plan.Tightest(e.Model.ID, n.Now)
		if pace <= slack {
			return ""
		}
		name := strings.TrimSpace(plan.Provider + "'s " + window.Name())
		reset := window.ResetsAt.In(n.Now.Location()).Format(resetLayout)
		if window.Used >= 1 {
			return fmt.Sprintf("%s window is spent until %s", name, reset)
		}
		return fmt.Sprintf("%s window is ahead of pace, %.0f%% used until %s", name, 100*window.Used, reset)
	}
	if budget := n.Funds.TightestBudget(); e.Bills() && budget != nil && budget.Used() > funds.WarningShare {
		return fmt.Sprintf("$%.2f of the %s's $%.2f is spent", budget.Spent, budget.Period, budget.Limit)
	}
	return ""
}

// WhyCash says why work goes to cash although the pool has a plan. It is "" for any other work.
func (r *Router) WhyCash(need *Need, taken *Endpoint) string {
	if need.Funds == nil || !need.IsCash(taken) {
		return ""
	}
	if need.spentWindow(taken) != nil {
		return need.Scarcity(taken) + ", so any answer is billed as extra usage"
	}
	var reasons []string
	for _, plan := range need.Funds.Plans {
		ours := Need{Now: need.Now, Accept: func(point *Point) bool { return point.Model.Provider == plan.Provider }}
		usual, ok := r.Choose(&ours, Goal{Kind: BestValue})
		switch {
		case !ok:
		case need.Scarcity(usual.Endpoint) != "":
			reasons = append(reasons, need.Scarcity(usual.Endpoint))
		case !need.MetBy(usual.Endpoint):
			reasons = append(reasons, need.Describe(usual.Endpoint))
		default:
			reasons = append(reasons, "it does this work better than the plan with "+plan.Provider)
		}
	}
	return strings.Join(slices.Compact(reasons), "; ")
}

// WhyWeaker says that a plan's pace or a budget has taken a turn down the frontier, or returns "".
func (r *Router) WhyWeaker(request *Request, d *Decision) string {
	if request.Funds == nil || d.How == Named {
		return ""
	}
	need, unbounded := r.NeedOf(request), *request
	unbounded.Funds = nil
	usual, err := r.Decide(&unbounded)
	if err != nil || usual.Quality <= d.Quality || need.Scarcity(usual.Endpoint) == "" {
		return ""
	}
	return fmt.Sprintf("work goes to %s in place of %s: %s", d.Route, usual.Route, need.Scarcity(usual.Endpoint))
}

// fundsReason says how plans or budgets have changed a turn's decision, or returns "".
func (r *Router) fundsReason(request *Request, need *Need, d *Decision) string {
	if request.Funds == nil || d.How == Named {
		return ""
	}
	unbounded := *request
	unbounded.Funds = nil
	switch usual, err := r.Decide(&unbounded); {
	case err != nil || usual.Point == d.Point:
		return r.WhyCash(need, d.Endpoint)
	case need.Scarcity(usual.Endpoint) != "":
		return need.Scarcity(usual.Endpoint)
	case need.OnPlan(d.Endpoint) && need.OnPlan(usual.Endpoint):
		return "its plan has more room"
	case need.OnPlan(d.Endpoint):
		return "a plan goes before cash"
	}
	return r.WhyCash(need, d.Endpoint)
}
