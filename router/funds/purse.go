package funds

import (
	"maps"
	"slices"
	"time"
)

// A Purse counts plans and budgets in memory, for a replay. It starts with nothing spent.
type Purse struct {
	funds Funds
	// allowances has one entry for each window of each plan.
	allowances [][]allowance
	// renewals has one for each budget.
	renewals  []time.Time
	bySession map[int]float64
}

type allowance struct {
	Meter
	length  time.Duration
	dollars float64
}

// NewPurse returns the purse of some settings, or nil if there is nothing to count.
func NewPurse(settings *Settings) *Purse {
	p := &Purse{bySession: map[int]float64{}}
	for _, provider := range slices.Sorted(maps.Keys(settings.Plans)) {
		setting := settings.Plans[provider]
		if !setting.IsPlan() {
			continue
		}
		var allowances []allowance
		for _, span := range slices.Sorted(maps.Keys(setting.Allowance)) {
			allowances = append(allowances, allowance{length: span.Length(), dollars: setting.Allowance[span]})
		}
		p.allowances = append(p.allowances, allowances)
		p.funds.Plans = append(p.funds.Plans, Plan{Provider: provider, Windows: make([]Window, len(allowances))})
	}
	for _, period := range Periods {
		if limit, set := settings.Budget.Of(period); set {
			p.funds.Budgets = append(p.funds.Budgets, Budget{Period: period, Limit: limit})
		}
	}
	if p.renewals = make([]time.Time, len(p.funds.Budgets)); len(p.funds.Plans)+len(p.funds.Budgets) == 0 {
		return nil
	}
	return p
}

// At returns the funds that a session has at a moment. They are valid until the next call.
func (p *Purse) At(now time.Time, session int) *Funds {
	for i, allowances := range p.allowances {
		for j, a := range allowances {
			p.funds.Plans[i].Windows[j] = a.Window(now, a.length, a.dollars)
		}
	}
	for i := range p.funds.Budgets {
		if b := &p.funds.Budgets[i]; b.Period == Session {
			b.Spent = p.bySession[session]
		} else if !now.Before(p.renewals[i]) {
			_, p.renewals[i] = b.Period.Bounds(now)
			b.Spent = 0
		}
	}
	return &p.funds
}

// UsePlan counts dollars at list price against a provider's allowances.
func (p *Purse) UsePlan(now time.Time, provider string, dollars float64) {
	allowances := p.allowances[slices.IndexFunc(p.funds.Plans, func(plan Plan) bool { return plan.Provider == provider })]
	for i := range allowances {
		allowances[i].Add(now, allowances[i].length, dollars)
	}
}

// UseCash counts dollars against every budget, at the moment last given to At.
func (p *Purse) UseCash(session int, dollars float64) {
	p.bySession[session] += dollars
	for i := range p.funds.Budgets {
		p.funds.Budgets[i].Spent += dollars
	}
}
