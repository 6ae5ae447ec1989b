package workspace

import (
	"maps"
	"slices"
	"time"

	"pi-auto/router/funds"
)

// Funds returns how the plans and budgets stand, or nil for a user who has neither.
func (w *Workspace) Funds(settings *funds.Settings, now time.Time) *funds.Funds {
	f := &funds.Funds{Plans: w.Account.ownPlans(w.plans(settings, now), settings)}
	w.count(f, settings, now)
	if own := f.Plan(w.Account.Plan); own != nil {
		own.Provider = w.Account.Provider
	}
	if len(f.Plans)+len(f.Budgets) == 0 && f.Fault == nil {
		return nil
	}
	return f
}

// plans returns the providers that are subscriptions, in order, with the windows that they have reported.
func (w *Workspace) plans(settings *funds.Settings, now time.Time) (plans []funds.Plan) {
	for _, provider := range slices.Sorted(maps.Keys(settings.Plans)) {
		if settings.Plans[provider].IsPlan() {
			plans = append(plans, funds.Plan{Provider: provider})
		}
	}
	readings, _ := w.Readings().Load() // the next answers mend a damaged file, and status reports it until then
	read := funds.Funds{Plans: plans}
	read.AddReadings(settings, readings, now)
	return read.Plans
}
