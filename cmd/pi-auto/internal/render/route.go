package render

import (
	"fmt"
	"strconv"
	"time"

	"pi-auto/difficulty"
	"pi-auto/eval"
	"pi-auto/frontier"
	"pi-auto/model"
	"pi-auto/router"
)

// A Target is a route in JSON.
type Target struct {
	Model         string      `json:"model"`
	ThinkingLevel model.Level `json:"thinkingLevel"`
}

func (t Target) String() string { return t.Model + ":" + t.ThinkingLevel.String() }

// A Priced is a route with its point's figures. Unknown ones are null.
type Priced struct {
	Target
	Mode    string      `json:"mode"`
	Quality eval.Figure `json:"quality"`
	Cost    eval.Figure `json:"cost"`
}

// TargetOf returns a route's JSON.
func TargetOf(route router.Route) Target { return Target{route.Key, route.Level} }

func pricedOf(route router.Route, now time.Time) Priced {
	return Priced{TargetOf(route), route.ModeName(), eval.Figure(route.Quality), eval.Figure(route.Cost(now))}
}

func pricedList(routes []router.Route, now time.Time) []Priced {
	list := make([]Priced, len(routes))
	for i, route := range routes {
		list[i] = pricedOf(route, now)
	}
	return list
}

// A Decision is a turn's decision in JSON. It holds no prompt text.
type Decision struct {
	Priced
	TargetMode frontier.Mode      `json:"targetMode"`
	Score      float64            `json:"score"`
	Signals    difficulty.Signals `json:"signals"`
	Source     string             `json:"source"`
	Reason     string             `json:"reason"`
	Fallbacks  []Priced           `json:"fallbacks"`
}

// DecisionOf returns a decision's JSON.
func DecisionOf(r *router.Router, request *router.Request, d router.Decision) Decision {
	return Decision{
		Priced: pricedOf(d.Route, request.Now), TargetMode: d.State.Target, Score: d.State.Score, Signals: request.History.Signals(),
		Source: r.Edition.Name, Reason: r.Reason(request, d), Fallbacks: pricedList(r.FallbacksOf(request, d), request.Now),
	}
}

// Explanation shows each step of a new turn's decision.
func Explanation(r *router.Router, request *router.Request, d router.Decision) *Page {
	page, view := &Page{}, DecisionOf(r, request, d)
	page.Line("%s", d.Route)
	explainScore(page, r.Config.Weights, view.Signals)
	if d.Cause != router.Scored {
		page.Line("The target is %s instead; the reason is below.", d.State.Target)
	}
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
	table := page.Table(fmt.Sprintf("Frontier of what can serve (%s, cost in %s)", r.Edition.Name, r.Edition.Unit()),
		"point", "mode", ">quality", ">cost", ">extra cost per point")
	var cheapest frontier.Point
	for i, point := range steps.Frontier {
		here := frontier.Point{Quality: point.Quality, Cost: point.Cost(request.Now), Mode: point.Mode}
		premium := ""
		if i == 0 || here.Mode != cheapest.Mode {
			cheapest = here
		} else {
			premium = figure(eval.Figure(frontier.Premium(cheapest, here)), "%.4f")
		}
		table.Row(point.Route(request.Thinking).String(), point.ModeName(), score(point.Quality), cost(eval.Figure(here.Cost)), premium)
	}
	page.Line("%s", bands(&r.Edition.Bands))
	page.Line("In %s the floor is %.1f, and the willingness is %g for each point over the mode's cheapest.", steps.Aim.Mode, steps.Aim.Floor, steps.Aim.Willingness)
	page.Line("That gives %s: %s.", steps.Draft.Route, steps.DraftRule)
	if weighed := steps.Cache; weighed != nil {
		page.Section("Cache")
		page.Line("A turn of 10 requests is estimated at %s on the warm %s, and %s after a switch.",
			dollars(eval.Figure(weighed.StayBill)), weighed.Warm, dollars(eval.Figure(weighed.SwitchBill)))
	}
}

func cost(value eval.Figure) string {
	if value > 0 && value < 0.01 {
		return figure(value, "%.4f")
	}
	return figure(value, "%.3f")
}

func bands(b *frontier.Bands) string {
	return fmt.Sprintf("Medium starts at %.1f, high at %.1f and ultra at %.1f.", b[frontier.Medium], b[frontier.High], b[frontier.Ultra])
}

func targets(routes []Priced) string {
	names := make([]string, len(routes))
	for i, route := range routes {
		names[i] = route.String()
	}
	return listOr(names, "none")
}
