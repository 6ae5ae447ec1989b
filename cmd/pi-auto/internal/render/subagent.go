package render

import (
	"slices"
	"strconv"
	"strings"

	"pi-auto/conversation"
	"pi-auto/internal/figure"
	"pi-auto/router"
	"pi-auto/router/subagent"
)

// A Subagent is a subagent's decision in JSON.
type Subagent struct {
	Tier subagent.Tier `json:"tier"`
	conversation.Priced
	Reason    string                `json:"reason"`
	Fallbacks []conversation.Priced `json:"fallbacks"`
}

// SubagentOf returns a decision's JSON.
func SubagentOf(d *subagent.Decision, need router.Need) Subagent {
	return Subagent{
		d.Tier,
		conversation.PricedOf(d.Route, need.Now),
		d.Reason(),
		conversation.PricedList(d.Fallbacks, need.Now),
	}
}

// SubagentPage shows each step of a decision.
func SubagentPage(d *subagent.Decision, need router.Need) *Page {
	page, view := &Page{}, SubagentOf(d, need)
	page.Line("%s", d.Route)
	page.Section(d.Agent)
	for i, step := range d.Steps {
		page.Line("  %d. %s", i+1, step)
	}
	page.Line("Quality %s, cost %s. Fallbacks: %s", score(d.Quality), cost(view.Cost), targets(view.Fallbacks))
	if len(need.Cooldowns) > 0 {
		AddCooldowns(page, need.Cooldowns, need.Now)
	}
	return page
}

// Tiers shows the model of each tier.
func Tiers(x *subagent.Dispatcher, need router.Need) ([]Subagent, *Page, error) {
	list, page := []Subagent{}, &Page{}
	heading := "Profile: " + x.Config.Stance.String()
	table := page.Table(heading, "tier", "model", ">"+x.Router.Edition.Unit(), "first fallback")
	for _, tier := range subagent.Tiers {
		d, err := x.ForTier(tier, need)
		if err != nil {
			return nil, nil, err
		}
		view := SubagentOf(&d, need)
		list = append(list, view)
		table.Row(tier.String(), view.String(), cost(view.Cost), targets(view.Fallbacks[:min(1, len(view.Fallbacks))]))
	}
	return list, page, nil
}

// AddModels adds the models that tiers choose from.
func AddModels(page *Page, r *router.Router, need router.Need) {
	table := page.Table("", "model", "best mode", "reasons", ">$ per million", ">window")
	byKey := func(a, b *router.Endpoint) int { return strings.Compare(a.Key, b.Key) }
	for _, e := range slices.SortedFunc(slices.Values(r.Endpoints), byKey) {
		if points := e.Points(); len(points) > 0 && !e.Filtered {
			price := figure.Unknown
			if e.Priced {
				price = figure.Figure(e.Prices.Blended() * e.Factor(need.Now))
			}
			best, thinks := points[len(points)-1], "no"
			if e.Model.Reasoning {
				thinks = "yes"
			}
			table.Row(e.Key, best.ModeName(), thinks, cost(price), strconv.Itoa(e.Window))
		}
	}
}
