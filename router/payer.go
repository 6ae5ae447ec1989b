package router

import (
	"math"
	"time"

	"pi-auto/costs"
	"pi-auto/router/funds"
)

// Bills reports whether requests to the endpoint cost anything that can be counted.
func (e *Endpoint) Bills() bool {
	if blended := e.Override.PriceBlended; blended != nil {
		return *blended > 0
	}
	// One price is enough, and a negative one stands for a price that varies.
	return e.Model.Cost.Input != 0 || e.Model.Cost.Output != 0
}

// Paid turns the dollars that an agent logged for a request, at list prices, into the user's own.
func (e *Endpoint) Paid(logged float64, u costs.Usage, at time.Time) float64 {
	if e.Override.PriceBlended != nil && u != (costs.Usage{}) {
		logged = e.Prices.Request(u)
	}
	return logged * e.Factor(at)
}

// pace returns the pace of an endpoint's plan, which is +Inf if that is spent.
func (n *Need) pace(e *Endpoint) (pace float64, hasPlan bool) {
	if n.Funds == nil {
		return 0, false
	}
	plan := n.Funds.Plan(e.Model.Provider)
	if plan == nil {
		return 0, false
	}
	_, pace = plan.Tightest(e.Model.ID, n.Now)
	return pace, true
}

// spentWindow returns the window that leaves an endpoint's plan no room, or nil.
func (n *Need) spentWindow(e *Endpoint) *funds.Window {
	if pace, _ := n.pace(e); !math.IsInf(pace, 1) {
		return nil
	}
	window, _ := n.Funds.Plan(e.Model.Provider).Tightest(e.Model.ID, n.Now)
	return window
}

// OnOverage reports whether an endpoint's plan is spent, so that any answer is billed.
func (n *Need) OnOverage(e *Endpoint) bool { return n.spentWindow(e) != nil && e.Bills() }

// OnPlan reports whether a plan with room pays for an endpoint.
func (n *Need) OnPlan(e *Endpoint) bool {
	return n.Funds != nil && n.Funds.OnPlan(e.Model.Provider, e.Model.ID, n.Now)
}

// IsCash reports whether a request to an endpoint is charged to the user's card.
func (n *Need) IsCash(e *Endpoint) bool { return e.Bills() && !n.OnPlan(e) }

func (n *Need) affords(e *Endpoint) bool {
	return n.Funds == nil || !n.Funds.CashStopped() || !n.IsCash(e)
}

// Afford returns a *funds.Stop if no request may be sent to an endpoint. Naming a model does not get past it.
func (n *Need) Afford(e *Endpoint) error {
	if n.affords(e) {
		return nil
	}
	return n.Funds.Stop(n.Now)
}

const (
	// slack is the pace up to which a plan counts as on pace. Work comes in bursts, and without it the first few
	// requests of any window would move a near tie down the frontier.
	slack = 1.15
	// steepness raises a plan's pace to a price. One step down a maker's frontier saves little for what it loses,
	// so at the bare pace work would move only once the window was all but spent.
	steepness = 3
)

// scarcity is how much dearer than its price an endpoint counts, for a plan ahead of pace or a budget near its end.
func (n *Need) scarcity(e *Endpoint) float64 {
	switch pace, hasPlan := n.pace(e); {
	case hasPlan && pace <= slack:
		return 1
	case hasPlan && !math.IsInf(pace, 1):
		return math.Pow(pace, steepness)
	case n.Funds != nil && e.Bills():
		return n.Funds.CashFactor()
	}
	return 1
}
