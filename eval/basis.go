package eval

import (
	"slices"
	"time"

	"pi-auto/router"
	"pi-auto/transcript"
)

// The values of Report.PriceBasis.
const (
	// ListPrices are those that Pi logs.
	ListPrices = "list prices"
	// OwnPrices are list prices after the user's costCoef, costCoefHours and priceBlended.
	OwnPrices = "your own prices"
)

func (p *Replay) priceBasis() string {
	recorded := func(route picked) bool { return route.HasOwnPrice() }
	if slices.ContainsFunc(p.router.Endpoints, (*router.Endpoint).HasOwnPrice) ||
		slices.ContainsFunc(p.recorded.routes, recorded) {
		return OwnPrices
	}
	return ListPrices
}

// addUpBill totals the recording's requests and charges, each at the user's price for its model.
func (p *Replay) addUpBill() {
	bill := &p.totals.Recorded
	for i := range p.steps {
		s, route := &p.steps[i], p.recorded.at(i)
		if !s.counts {
			continue
		}
		bill.Repriced += route.Prices.Request(s.Usage) * route.Factor(p.clock(s))
		paid := route.Paid(s.Bill.Total, s.Usage, p.clock(s))
		bill.Listed, bill.Cost = bill.Listed+s.Bill.Total, bill.Cost+paid
		if paid == 0 && s.Bill.Total == 0 {
			bill.Unpriced++
		}
	}
	named := p.router.Recorded()
	for _, charge := range p.asides {
		if charge.Model == "" {
			bill.Other += charge.Cost
			continue
		}
		e, at := named(charge.Model), time.UnixMilli(charge.Time).In(p.options.Zone)
		paid := e.Paid(charge.Cost, charge.Usage, at)
		if bill.Other += paid; charge.Purpose == transcript.Refresh {
			bill.Refreshes += paid
			bill.Repriced += e.Prices.Request(charge.Usage) * e.Factor(at)
		}
	}
}
