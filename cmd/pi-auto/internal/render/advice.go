package render

import (
	"math"
	"slices"

	"pi-auto/eval/stats"
	"pi-auto/eval/tune"
	"pi-auto/internal/figure"
)

var howToStart = map[string]string{
	"pi":     `To use pi-auto, pick "Pi Router (Auto)" in Pi's /model.`,
	"claude": "To route Claude Code, run `pi-auto install claude`.",
	"codex":  "`pi-auto route PROMPT` names the model to start Codex on.",
}

// addAdvice says what to do about the cost and the quality.
func addAdvice(page *Page, r *Replay) {
	cost, quality := r.costChange(), r.qualityChange()
	single, beaten := asGoodForLess(r.Policies, r.Router())
	switch {
	case r.Tuning != nil && r.Tuning.Finding == tune.Proposed:
		page.Line("These figures are for the config in force. Read the tuned one, at the end.")
		return
	case cost == same && quality == same:
		page.Line("Nothing: pi-auto would change neither the cost nor the quality by much.")
	case (cost == same || cost == higher) && (quality == same || quality == lower):
		page.Line("Keep the models you used: pi-auto would have been neither cheaper nor better.")
	case beaten:
		page.Line("Do not use this config: always using %s is as good for less.", modelOf(single))
	default:
		addTrade(page, r)
	}
	if r.Tuning == nil && r.Sessions >= tune.FewestSessions && (beaten || r.judgement().loses()) {
		page.Line("`pi-auto eval --tune` looks for a config that does better.")
	}
}

// addTrade is the advice where the router may be worth using.
func addTrade(page *Page, r *Replay) {
	cost, quality := r.costChange(), r.qualityChange()
	money := dollars(figure.Figure(math.Abs(float64(r.Router().Cost - r.usedCost()))))
	points := score(math.Abs(float64(r.qualityGain())))
	switch {
	case r.judgement().doubted():
		page.Line("Try pi-auto on a few tasks first: this config's gain depends on how quality is estimated.")
	case cost == notKnown || quality == notKnown && cost != higher:
		page.Line("Try pi-auto on a few tasks, and judge its work yourself.")
	case quality == notKnown:
		page.Line("Keep your models, unless their work falls short: they cost %s less.", money)
		return
	case quality == lower:
		page.Line("Use pi-auto if saving %s is worth %s points of quality to you.", money, points)
		usedQuality := r.Router().Quality - r.qualityGain()
		single, found := cheapestFixed(r.Policies, usedQuality-sameQuality)
		if found && single.Cost < r.usedCost()*(1-sameCost) {
			const otherwise = "If not, %s keeps about your quality for an estimated %s."
			page.Line(otherwise, modelOf(single), dollars(single.Cost))
		}
	case cost == higher:
		page.Line("Use pi-auto if %s points of quality are worth %s more to you.", points, money)
	case cost == same:
		page.Line("Use pi-auto: by this estimate it does better for the same money.")
	default:
		page.Line("Use pi-auto: by this estimate it saves %s and loses no quality.", money)
	}
	if (cost == lower || cost == higher) && 2*r.Recorded.Unpriced > r.Requests {
		page.Line("Under a subscription, that difference is in quota and not in money.")
	}
	for _, agent := range r.Agents {
		page.Line("%s", howToStart[agent])
	}
}

// cheapestFixed returns the fixed policy that reaches a quality for the least.
func cheapestFixed(policies []stats.Policy, quality figure.Figure) (best stats.Policy, found bool) {
	for _, policy := range policies {
		// A fixed policy has no overpay when a price or its score is missing.
		if policy.Fixed && policy.Overpay.Known() && policy.Quality >= quality && (!found || policy.Cost < best.Cost) {
			best, found = policy, true
		}
	}
	return best, found
}

func asGoodForLess(policies []stats.Policy, own stats.Policy) (stats.Policy, bool) {
	// Under plans and budgets, a model that is refused more often or takes more cash is no bargain.
	worse := func(p stats.Policy) bool { return p.Refused > own.Refused || p.Cash > own.Cash+stats.Rounding }
	best, found := cheapestFixed(slices.DeleteFunc(slices.Clone(policies), worse), own.Quality)
	return best, found && best.Cost < own.Cost*(1-sameCost)
}
