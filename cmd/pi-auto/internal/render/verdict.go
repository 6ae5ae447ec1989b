package render

import (
	"fmt"
	"math"
	"strings"

	"pi-auto/eval"
	"pi-auto/eval/stats"
)

// What a replay and a set of outcomes hold equal.
const estimated, measured = "estimated quality", "resolve rate"

// A judgement is a policy with the verdict to give on it, which may be stricter than the policy's own.
type judgement struct {
	policy  stats.Policy
	verdict stats.Verdict
}

func (r *Replay) judgement() judgement { return judgement{r.Router(), r.Verdict} }

// doubted reports a gain that does not hold under every estimate.
func (j judgement) doubted() bool { return j.policy.Verdict() == stats.Pays && j.verdict != stats.Pays }

// loses reports a cost that is well above that of fixed models, whether or not it is proven.
func (j judgement) loses() bool {
	return (j.verdict == stats.DoesNotPay || j.verdict == stats.Unproven) && j.policy.Overpay > 1+sameCost
}

func (j judgement) words(measure string) string {
	gap := lessOrMore(j.policy.Overpay) + " the cheapest mix of fixed models with the same " + measure
	switch {
	case j.verdict == stats.NoBaseline:
		return "It cannot be compared with fixed models: a price is unknown, or no mix of them reaches its quality."
	case j.verdict == stats.Pays:
		return "Routing pays: it costs " + gap + "."
	case j.verdict == stats.DoesNotPay:
		return "Routing does not pay here: it costs " + gap + "."
	case j.doubted():
		return "Routing is not shown to pay: it costs " + gap + ", but that gain depends on how quality is estimated."
	case j.verdict == stats.Unproven:
		return "Routing costs " + gap + ", but more data could change that."
	case math.Abs(float64(j.policy.Overpay)-1) < 0.005:
		return "Routing costs the same as the cheapest mix of fixed models with the same " + measure + "."
	case !j.policy.OverpayInterval[0].Known():
		return "Routing costs " + gap + "."
	}
	return "Routing costs " + gap + ", which could be chance."
}

// verdict words the policy's own verdict, for where there is no other estimate to hold it to.
func verdict(policy stats.Policy, measure string) string {
	return judgement{policy, policy.Verdict()}.words(measure)
}

// addFixed compares the router with fixed models, in words.
func addFixed(page *Page, r *Replay) {
	own := r.Router()
	if model, matched := r.matchedModel(); matched && r.Verdict != stats.Pays {
		const match = "pi-auto does about the same as always using %s, which gets %s of its requests."
		page.Line(match, model.Name, r.percentOf(model.Requests))
	}
	page.Line("%s", r.judgement().words(estimated))
	if r.Funded {
		page.Line("That counts a plan's use at its price, and takes no fixed model ever to be refused.")
	}
	if single, found := asGoodForLess(r.Policies, own); found {
		result := dollars(single.Cost) + " at an estimated " + number(single.Quality, "%.1f")
		page.Line("One fixed model would have done as well for less: %s, %s.", modelOf(single), result)
	}
	addCautious(page, r)
	if changesWithSlope(own, r.Slopes) {
		addSlopes(page, own, r.Slopes)
	}
	if !own.QualityInterval[0].Known() && own.Quality.Known() {
		page.Line("Too few sessions to say how much of this is chance: that takes %d.", stats.FewestUnits)
	}
}

// From this share of the requests on, a router with one model's results is that model by another name.
const nearlyAll = 0.9

// matchedModel returns that model, with the requests that the router gives it.
func (r *Replay) matchedModel() (eval.Share, bool) {
	own := r.Router()
	for _, fixed := range r.Policies {
		cost, quality := changeOf(own.Cost/fixed.Cost-1, sameCost), changeOf(own.Quality-fixed.Quality, sameQuality)
		if !fixed.Fixed || cost != same || quality != same {
			continue
		}
		match := eval.Share{Name: modelOf(fixed)}
		for _, share := range r.Models {
			// A model with one score for all its efforts runs at whichever the session had.
			if withoutEffort(share.Name) == withoutEffort(match.Name) {
				match.Requests += share.Requests
			}
		}
		if r.shareOf(match.Requests) >= nearlyAll {
			return match, true
		}
	}
	return eval.Share{}, false
}

func withoutEffort(route string) string {
	if colon := strings.LastIndexByte(route, ':'); colon >= 0 {
		return route[:colon]
	}
	return route
}

func modelOf(fixed stats.Policy) string { return strings.TrimPrefix(fixed.Name, "fixed:") }

func (r *Replay) cautiousDiffers() bool {
	own := r.Router()
	return number(r.Cautious.Quality, "%.1f") != number(own.Quality, "%.1f") || overpay(r.Cautious) != overpay(own)
}

func addCautious(page *Page, r *Replay) {
	if !r.cautiousDiffers() {
		return
	}
	result := "the quality is " + number(r.Cautious.Quality, "%.1f")
	if r.Cautious.Overpay.Known() {
		result += ", and routing costs " + lessOrMore(r.Cautious.Overpay) + " fixed models"
	}
	page.Line("A cautious estimate gives less credit to a turn that changes model. By it %s.", result)
	if r.judgement().doubted() && r.Cautious.Verdict() != stats.Pays {
		page.Line("The gain does not hold under the cautious estimate, so do not count on it.")
	}
}

func changesWithSlope(policy stats.Policy, slopes []eval.AtSlope) bool {
	for _, at := range slopes {
		if at.Verdict != policy.Verdict() && overpay(at.Policy) != overpay(policy) {
			return true
		}
	}
	return false
}

func addSlopes(page *Page, policy stats.Policy, slopes []eval.AtSlope) {
	var results []string
	for _, at := range slopes {
		results = append(results, fmt.Sprintf("%s at %g", overpay(at.Policy), at.Slope))
	}
	outcome := "does not depend on"
	if changesWithSlope(policy, slopes) {
		outcome = "depends on"
	}
	const slope = "how much harder a long turn is taken to be (--slope)"
	page.Line("The result %s %s: overpay %s.", outcome, slope, strings.Join(results, ", "))
}

func overpay(policy stats.Policy) string {
	onHull := policy.Fixed && math.Abs(float64(policy.Overpay)-1) < 1e-6
	if verdict := policy.Verdict(); !onHull && (verdict == stats.InsideNoise || verdict == stats.Unproven) {
		return number(policy.Overpay, "~%.2f")
	}
	return number(policy.Overpay, "%.2f")
}
