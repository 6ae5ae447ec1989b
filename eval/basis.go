package eval

import (
	"cmp"
	"slices"
	"time"
	"unique"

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

func hasOwnPrice(e *router.Endpoint) bool {
	return e.Coefficient.Base != 1 || len(e.Coefficient.Windows) > 0 || e.Override.PriceBlended != nil
}

func (p *Replay) priceBasis() string {
	recorded := func(route picked) bool { return hasOwnPrice(route.Endpoint) }
	if slices.ContainsFunc(p.router.Endpoints, hasOwnPrice) || slices.ContainsFunc(p.recorded.routes, recorded) {
		return OwnPrices
	}
	return ListPrices
}

// addUpBill totals the recording's requests and charges, each at the user's price for its model.
func (p *Replay) addUpBill(endpoints map[modelName]*router.Endpoint) {
	bill := &p.totals.Recorded
	for i := range p.steps {
		s, route := &p.steps[i], p.recorded.at(i)
		if !s.counts {
			continue
		}
		bill.Repriced += route.Prices.Request(s.Usage) * route.Factor(p.clock(s))
		if s.Bill.Total > 0 {
			bill.Listed += s.Bill.Total
			bill.Cost += route.Paid(s.Bill.Total, s.Usage, p.clock(s))
		} else {
			bill.Unpriced++
		}
	}
	for _, charge := range p.asides {
		paid, at := charge.Cost, time.UnixMilli(charge.Time).In(p.options.Zone)
		e := cmp.Or(endpoints[unique.Make(charge.Model)], p.router.Endpoint(charge.Model))
		if e != nil {
			paid = e.Paid(charge.Cost, charge.Usage, at)
		}
		if bill.Other += paid; charge.Purpose == transcript.Refresh && e != nil {
			bill.Refreshes += paid
			bill.Repriced += e.Prices.Request(charge.Usage) * e.Factor(at)
		}
	}
}
