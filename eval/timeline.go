package eval

import (
	"cmp"
	"slices"

	"pi-auto/eval/stats"
	"pi-auto/router"
	"pi-auto/router/funds"
)

// timelineOf puts the steps of all logs on one clock, since they draw on the same plans and budgets. Each log
// keeps its own order, even where its clock went back.
func (p *Replay) timelineOf() []int {
	order, times := make([]int, len(p.steps)), make([]int64, len(p.steps))
	for i := range p.steps {
		order[i], times[i] = i, p.steps[i].Time
		if i > 0 && p.steps[i-1].log == p.steps[i].log {
			times[i] = max(times[i], times[i-1])
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	return order
}

// pay charges the requests in the order of the timeline. pick, if set, must first give each step its route in n.
func (p *Replay) pay(n *Picks, pick func(step int, f *funds.Funds) error) (*stats.Payment, error) {
	purse := funds.NewPurse(&p.router.Config.Settings)
	tracks := make([]cacheTrack, len(p.logs))
	var payment stats.Payment
	for _, i := range p.timeline {
		s := &p.steps[i]
		need := router.Need{Now: p.clock(s)}
		if need.Funds = purse.At(need.Now, int(s.session)); pick != nil {
			if err := pick(i, need.Funds); err != nil {
				return nil, err
			}
		}
		if s.Usage.Prompt() == 0 {
			continue
		}
		route := n.at(i)
		switch cost := p.cost(s, route, p.use(&tracks[s.log], n, i)); {
		case !s.counts:
		case need.OnPlan(route.Endpoint):
			purse.UsePlan(need.Now, route.Model.Provider, cost/route.Factor(need.Now))
		case need.Funds.Plan(route.Model.Provider) != nil || need.Afford(route.Endpoint) != nil:
			// Whether a spent plan would go on at a price is not in any log, so here it never does.
			payment.Refused++
		case need.IsCash(route.Endpoint):
			payment.Cash += cost
			purse.UseCash(int(s.session), cost)
		}
	}
	return &payment, nil
}
