package render

import (
	"fmt"

	"pi-auto/costs"
	"pi-auto/frontier"
	"pi-auto/internal/figure"
	"pi-auto/router"
)

// addAlternatives says what the pick's neighbours on the frontier would do in its place.
func addAlternatives(page *Page, r *router.Router, need router.Need, pick router.Route) {
	for _, phrase := range r.Alternatives(&need, pick.Point) {
		page.Line("  %s.", phrase)
	}
}

// addValues lists what each point's quality, at a worth, leaves over its cost.
func addValues(page *Page, r *router.Router, turn *router.Request, title string, points []*router.Point, worth float64) {
	heading := fmt.Sprintf("%s (%s, cost in %s)", title, r.Edition.Name, r.Edition.Unit())
	table := page.Table(heading, "point", ">quality", ">cost", fmt.Sprintf(">left over at $%g", worth))
	for _, point := range points {
		price := point.Cost(turn.Now)
		value := figure.Figure(point.Quality/100*worth - price)
		table.Row(point.Route(turn.Thinking).String(), score(point.Quality), cost(figure.Figure(price)), cost(value))
	}
}

// explainOffers shows how the value strategy weighed a turn.
func explainOffers(page *Page, r *router.Router, request *router.Request, steps *router.Steps) {
	low, worth := r.Worth(frontier.Low), r.Worth(steps.Aim.Mode)
	addValues(page, r, request, "What can serve", steps.Frontier, low)
	workhorse := steps.Offers[0]
	const found = "With %s worth $%g, %s leaves the most over its cost: it is the workhorse."
	page.Line(found, fullScore(r), low, workhorse.Route)
	if len(steps.Offers) == 1 {
		if worth != low {
			page.Line("At the $%g of a %s turn, no stronger point would pay for itself either.", worth, steps.Aim.Mode)
		}
		return
	}
	heading := fmt.Sprintf("A turn of %d requests at this size, with %s worth $%g (estimates)",
		costs.RequestsPerTurn, fullScore(r), worth)
	table := page.Table(heading, "in place of the workhorse", ">gain", ">extra bill")
	for _, offer := range steps.Offers[1:] {
		gain, extra := offer.Benefit-workhorse.Benefit, offer.Bill-workhorse.Bill
		table.Row(offer.String(), dollars(figure.Figure(gain)), dollars(figure.Figure(extra)))
	}
}

// fullScore names what the setting worth is the price of.
func fullScore(r *router.Router) string {
	if r.Edition.Source.Name == "aa" {
		return "100 points"
	}
	return "a solved task"
}
