package render

import (
	"fmt"
	"strconv"

	"pi-auto/conversation"
	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/figure"
	"pi-auto/router"
)

// Explanation shows each step of a new turn's decision.
func Explanation(r *router.Router, request *router.Request, d router.Decision) *Page {
	page, view := &Page{}, conversation.SummaryOf(r, request, d)
	page.Line("%s", d.Route)
	if !d.State.Retried {
		addAlternatives(page, r, r.NeedOf(request), d.Route)
	}
	explainScore(page, r.Config.Weights, view.Signals)
	if d.State.Target != difficulty.Bucket(r.Config.Weights.Score(view.Signals)) {
		page.Line("The target is %s instead; the reason is below.", d.State.Target)
	}
	addFunds(page, request.Funds, request.Now)
	if d.How != router.Named {
		explainChoice(page, r, request, r.Explain(request, d))
	}
	page.Section("Result")
	page.Line("%s: %s, quality %s, cost %s (%s)", d.Route, view.Mode, score(d.Quality), cost(view.Cost), r.Edition.Unit())
	page.Line("Reason: %s.", view.Reason)
	page.Line("Fallbacks: %s", targets(view.Fallbacks))
	return page
}

func explainScore(page *Page, weights difficulty.Weights, signals difficulty.Signals) {
	table := page.Table("Difficulty", "signal", ">value", "ramp", ">level", ">weight", ">adds")
	row := func(name string, value int, ramp difficulty.Ramp, weight float64) {
		table.Row(name, strconv.Itoa(value), fmt.Sprintf("%d to %d", ramp.From, ramp.To),
			fmt.Sprintf("%.3f", ramp.At(value)), fmt.Sprint(weight), fmt.Sprintf("%.3f", ramp.At(value)*weight))
	}
	row("context tokens", signals.ContextTokens, difficulty.ContextRamp, weights.ContextTokens)
	row("prompt length", signals.PromptLength, difficulty.PromptRamp, weights.LastUserLen)
	row("tool results", signals.ToolResults, difficulty.ToolRamp, weights.ToolDensity)
	total := weights.Score(signals)
	mode := difficulty.Bucket(total)
	page.Line("The score %.3f is %s (%.2f to %.2f), %.0f%% of the way up.",
		total, mode, difficulty.Cutoffs[mode], difficulty.Cutoffs[mode+1], 100*difficulty.Position(mode, total))
}

func explainChoice(page *Page, r *router.Router, request *router.Request, steps router.Steps) {
	if len(steps.Dropped) > 0 {
		page.Section("Cannot serve")
		for _, dropped := range steps.Dropped {
			page.Line("  %s", dropped)
		}
	}
	if len(steps.Pacing) > 0 {
		page.Prose("Pacing")
		for _, step := range steps.Pacing {
			page.Line("%s.", step)
		}
	}
	if steps.Retry {
		addValues(page, r, request, "Not yet tried", steps.Frontier, r.Worth(frontier.Ultra))
		page.Line("A retry takes %s to be worth ultra's $%g.", fullScore(r), r.Worth(frontier.Ultra))
		return
	}
	if len(steps.Offers) > 0 {
		explainOffers(page, r, request, &steps)
		return
	}
	table := page.Table(fmt.Sprintf("Frontier of what can serve (%s, cost in %s)", r.Edition.Name, r.Edition.Unit()),
		"point", "mode", ">quality", ">cost", ">extra cost per point")
	var cheapest frontier.Point
	for i, point := range steps.Frontier {
		here := frontier.Point{Quality: point.Quality, Cost: point.Cost(request.Now), Mode: point.Mode}
		premium := ""
		if i == 0 || here.Mode != cheapest.Mode {
			cheapest = here
		} else {
			premium = number(figure.Figure(frontier.Premium(cheapest, here)), "%.4f")
		}
		name := point.Route(request.Thinking).String()
		table.Row(name, point.ModeName(), score(point.Quality), cost(figure.Figure(here.Cost)), premium)
	}
	page.Line("%s", bands(&r.Edition.Bands))
	const aim = "In %s the floor is %.1f, and the willingness is %g for each point over the mode's cheapest."
	page.Line(aim, steps.Aim.Mode, steps.Aim.Floor, steps.Aim.Willingness)
	page.Line("That gives %s: %s.", steps.Draft.Route, steps.DraftRule)
	if weighed := steps.Cache; weighed != nil {
		page.Section("Cache")
		page.Line("A turn of 10 requests is estimated at %s on the warm %s, and %s after a switch.",
			dollars(figure.Figure(weighed.StayBill)), weighed.Warm, dollars(figure.Figure(weighed.SwitchBill)))
	}
}

func cost(value figure.Figure) string {
	if value > 0 && value < 0.01 {
		return number(value, "%.4f")
	}
	return number(value, "%.3f")
}

func bands(b *frontier.Bands) string {
	medium, high, ultra := b[frontier.Medium], b[frontier.High], b[frontier.Ultra]
	return fmt.Sprintf("Medium starts at %.1f, high at %.1f and ultra at %.1f.", medium, high, ultra)
}

func targets(routes []conversation.Priced) string {
	names := make([]string, len(routes))
	for i, route := range routes {
		names[i] = route.String()
	}
	return listOr(names, "none")
}
