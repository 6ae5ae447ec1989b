package render

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"pi-auto/eval/stats"
	"pi-auto/eval/tune"
	"pi-auto/internal/figure"
)

func addTuning(page *Page, r *Replay) {
	t, inForce := r.Tuning, r.Router()
	addCurve(page, t.Curve)
	page.Prose("Tuning")
	switch t.Finding {
	case tune.TooFewSessions:
		page.Line("Too few sessions to tune: it takes %d with requests. Nothing is proposed.", tune.FewestSessions)
		return
	case tune.OutOfReach:
		page.Line("No config gives %s with this pool. Nothing is proposed.", goalOf(t))
		addMonthly(page, t, "The config in force", inForce)
		return
	case tune.NothingToGain:
		const keep = "Keep what you have: it gives %s, and any gain is inside the noise. Nothing is proposed."
		page.Line(keep, goalOf(t))
		addMonthly(page, t, "The config in force", inForce)
		return
	}
	method := count(t.Candidates, "config")
	page.Line("Tuned for %s (%s, %d-fold cross-validation by session).", goalOf(t), method, t.Folds)
	addMonthly(page, t, "The tuned config", *t.HeldOut)
	page.Line("Over all the sessions, each held out, it costs an estimated %s at an estimated %s; "+
		"the config in force, %s at %s.",
		dollars(t.HeldOut.Cost), number(t.HeldOut.Quality, "%.1f"), dollars(inForce.Cost), number(inForce.Quality, "%.1f"))
	addNamed(page, r)
	if cautious := number(t.Cautious.Quality, "%.1f"); cautious != number(t.HeldOut.Quality, "%.1f") {
		page.Line("By the cautious estimate, which the search goes by, its quality is %s.", cautious)
	}
	page.Line("%s", judgement{*t.HeldOut, t.Verdict}.words(estimated))
	addSlopes(page, *t.HeldOut, t.Slopes)
	if t.Rules.HandDown != nil {
		page.Line("What handing down does to quality is taken from published runs, and not measured on your work.")
	}
	page.Section("Proposed change")
	for _, change := range t.Changes {
		page.Line("- %q: %s", change.Key, oneLine(change.From))
		page.Line("+ %q: %s", change.Key, oneLine(change.To))
	}
	if slices.ContainsFunc(t.Changes, func(change tune.Change) bool { return change.Key == "modeModels" }) {
		page.Prose("")
		page.Line("Pins, subagent tiers and automatic task profiles followed modeModels too; " +
			"check `pi-auto subagent` and `pi-auto task status`.")
	}
}

// addNamed points to a model that meets the goal better. No worth reaches one that a mix of two others beats.
func addNamed(page *Page, r *Replay) {
	t := r.Tuning
	single, found := cheapestFixed(r.Policies, t.MinQuality)
	saving := "reaches that quality for less"
	if found = found && single.Cost < t.HeldOut.Cost*(1-sameCost); t.MaxCost.Known() {
		single, found = bestFixed(r.Policies, t.MaxCost*figure.Figure(t.Days/tune.Month))
		found, saving = found && single.Quality > t.HeldOut.Quality+sameQuality, "does better within that cost"
	}
	if found {
		const named = "Always using %s %s: %s at %s. Tuning names no model, so hold it with /auto, or put it in modeModels."
		page.Line(named, modelOf(single), saving, dollars(single.Cost), number(single.Quality, "%.1f"))
	}
}

func bestFixed(policies []stats.Policy, mostCost figure.Figure) (best stats.Policy, found bool) {
	for _, policy := range policies {
		if policy.Fixed && policy.Overpay.Known() && policy.Cost <= mostCost && (!found || policy.Quality > best.Quality) {
			best, found = policy, true
		}
	}
	return best, found
}

func addCurve(page *Page, curve []tune.CurvePoint) {
	if len(curve) == 0 {
		return
	}
	const heading = "What each --min-quality gives on held-out sessions, by the cautious estimate"
	table := page.Table(heading, ">least quality", ">est. cost", ">est. quality", ">overpay")
	for _, point := range curve {
		cost := dollars(figure.Figure(point.Cost))
		table.Row(fmt.Sprint(point.MinQuality), cost, score(point.Quality), number(point.Overpay, "%.2f"))
	}
}

func goalOf(t *tune.Tuning) string {
	quality := "an estimated quality of " + number(t.MinQuality, "%.1f")
	cost := fmt.Sprintf("at most %s for %d days", dollars(t.MaxCost), tune.Month)
	switch {
	case !t.MaxCost.Known():
		return quality
	case !t.MinQuality.Known():
		return "a cost of " + cost
	}
	return quality + " at " + cost
}

func addMonthly(page *Page, t *tune.Tuning, subject string, policy stats.Policy) {
	if t.MaxCost.Known() && policy.Cost.Known() {
		const monthly = "%s comes to an estimated %s for %d days, at the rate of these sessions' %.1f days."
		page.Line(monthly, subject, dollars(policy.Cost*figure.Figure(tune.Month/t.Days)), tune.Month, t.Days)
	}
}

func oneLine(value any) string {
	text, err := json.MarshalIndent(value, "", "")
	if err != nil {
		return err.Error()
	}
	return strings.ReplaceAll(string(text), "\n", " ")
}
