package workspace

import (
	"slices"

	"pi-auto/router/funds"
)

// An Account is an agent's own way to pay a provider. Its plan has a name of its own in the config and the stores,
// since one agent's subscription says nothing of how another pays the same provider.
type Account struct {
	Provider, Plan string
	// Heard is set once this session has an answer, and Subscribed if that showed a plan. The stored readings may be
	// those of a session that pays in the other way.
	Heard, Subscribed bool
}

// PlanOf returns the name of a provider's plan.
func (a *Account) PlanOf(provider string) string {
	if provider == a.Provider {
		return a.Plan
	}
	return provider
}

// ownPlans returns the plans that the agent can use: all of them, unless it has an account.
func (a *Account) ownPlans(plans []funds.Plan, settings *funds.Settings) []funds.Plan {
	if a.Plan == "" {
		return plans
	}
	own := slices.DeleteFunc(plans, func(plan funds.Plan) bool { return plan.Provider != a.Plan })
	switch setting, declared := settings.Plans[a.Plan]; {
	// An allowance is for a plan that shows no windows.
	case !a.Heard || len(setting.Allowance) > 0:
	case !a.Subscribed:
		return nil
	case len(own) == 0 && !declared:
		return []funds.Plan{{Provider: a.Plan}}
	}
	return own
}
