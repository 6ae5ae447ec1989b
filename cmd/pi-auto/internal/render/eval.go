package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"pi-auto/eval"
	"pi-auto/eval/outcomes"
	"pi-auto/eval/stats"
	"pi-auto/eval/tune"
	"pi-auto/internal/figure"
)

// A Replay is all that the eval command reports on some sessions.
type Replay struct {
	*eval.Report
	Tuning   *tune.Tuning `json:"tuning,omitempty"`
	Warnings []string     `json:"warnings"`
}

// EvalPage shows a replay: the answers in words first, then the figures.
func EvalPage(report *Replay) *Page {
	page := &Page{}
	own := report.Router()
	paid := fmt.Sprintf("You paid %s for %s in %s of %s", dollars(figure.Figure(report.Recorded.Cost)),
		count(report.Requests, "request"), count(report.Turns, "turn"), count(report.Sessions, "session"))
	if report.Recorded.Other > 0 {
		paid += ", and " + dollars(figure.Figure(report.Recorded.Other)) + " for compaction and side calls"
	}
	page.Line("%s.", paid)
	page.Line(
		"The router would have cost an estimated %s, at an estimated quality of %s.",
		dollars(own.Cost),
		number(own.Quality, "%.1f"),
	)
	page.Line("%s", verdict(own, estimated))
	if single, found := asGoodForLess(report.Policies, own); found {
		page.Line("One fixed model would have done as well for less: %s, %s at an estimated %s.",
			strings.TrimPrefix(single.Name, "fixed:"), dollars(single.Cost), number(single.Quality, "%.1f"))
	}
	addSlopes(page, own, report.Slopes)
	if report.Tuning == nil && own.Verdict() != stats.Pays {
		page.Line("`pi-auto eval --tune` looks for a config that does better.")
	}

	addPolicies(page, report.Policies, "est. cost", "est. quality")
	page.Line(
		"Overpay is cost over that of the cheapest mix of fixed models with the same quality; ~ is inside the noise.",
	)
	page.Line("%s", report.Note)
	if recorded, _ := stats.Find(report.Policies, "as-recorded"); report.Recorded.Repriced > 0 && recorded.Cost.Known() {
		page.Line(
			"Check: as-recorded is %+.1f%% from the recorded tokens at the same rates (%s). Scores: %s.",
			100*(float64(recorded.Cost)/report.Recorded.Repriced-1),
			dollars(figure.Figure(report.Recorded.Repriced)),
			report.Source,
		)
	}
	addBreakdown(page, report)
	if report.Tuning != nil {
		addTuning(page, report.Tuning, own)
	}
	return page
}

// What a replay and a set of outcomes hold equal.
const estimated, measured = "estimated quality", "resolve rate"

func verdict(policy stats.Policy, measure string) string {
	gap := 100 * math.Abs(float64(policy.Overpay)-1)
	baseline := "the cheapest mix of fixed models with the same " + measure
	switch policy.Verdict() {
	case stats.Pays:
		return fmt.Sprintf("Routing pays: it costs %.0f%% less than %s.", gap, baseline)
	case stats.DoesNotPay:
		return fmt.Sprintf("Routing does not pay here: it costs %.0f%% more than %s.", gap, baseline)
	case stats.InsideNoise:
		return fmt.Sprintf("No clear difference from %s: overpay %s.", baseline, overpay(policy))
	}
	return "It cannot be compared with fixed models: a price is unknown, or no mix of them reaches its quality."
}

func asGoodForLess(policies []stats.Policy, own stats.Policy) (best stats.Policy, found bool) {
	for _, policy := range policies {
		if policy.Fixed && policy.Quality >= own.Quality && policy.Cost < own.Cost*0.995 &&
			(!found || policy.Cost < best.Cost) {
			best, found = policy, true
		}
	}
	return best, found
}

func addSlopes(page *Page, policy stats.Policy, slopes []eval.AtSlope) {
	var results []string
	outcome := "holds"
	for _, at := range slopes {
		results = append(results, fmt.Sprintf("%s at %g", overpay(at.Policy), at.Slope))
		if at.Verdict != policy.Verdict() {
			outcome = "changes"
		}
	}
	page.Line("The verdict %s over the plausible range of --slope: overpay %s.", outcome, strings.Join(results, ", "))
}

func overpay(policy stats.Policy) string {
	onHull := policy.Fixed && math.Abs(float64(policy.Overpay)-1) < 1e-6
	if policy.Verdict() == stats.InsideNoise && !onHull {
		return number(policy.Overpay, "~%.2f")
	}
	return number(policy.Overpay, "%.2f")
}

func interval(ends stats.Interval, format string) string {
	if !ends[0].Known() {
		return ""
	}
	return fmt.Sprintf(format+"-"+format, float64(ends[0]), float64(ends[1]))
}

func costInterval(ends stats.Interval) string {
	if ends[1] >= 20 {
		return interval(ends, "%.0f")
	}
	return interval(ends, "%.2f")
}

func addPolicies(page *Page, policies []stats.Policy, costName, qualityName string) {
	table := page.Table("", "policy", ">"+costName, ">95%", ">"+qualityName, ">95%", ">overpay", ">95%")
	for _, policy := range policies {
		table.Row(
			policy.Name,
			dollars(policy.Cost),
			costInterval(policy.CostInterval),
			number(
				policy.Quality,
				"%.1f",
			),
			interval(policy.QualityInterval, "%.1f"),
			overpay(policy),
			interval(policy.OverpayInterval, "%.2f"),
		)
	}
}

func addBreakdown(page *Page, report *Replay) {
	percent := func(share eval.Share) string {
		return fmt.Sprintf("%.0f%%", 100*float64(share.Requests)/float64(report.Requests))
	}
	table := page.Table("", "the router's models", ">requests", ">est. cost")
	for _, share := range report.Models {
		table.Row(share.Name, percent(share), dollars(figure.Figure(share.Cost)))
	}
	var modes []string
	for _, share := range report.Modes {
		modes = append(modes, share.Name+" "+percent(share))
	}
	page.Line(
		"Modes: %s. Switches: %d, costing an estimated %s in cache writes.",
		strings.Join(modes, ", "),
		report.Switches,
		dollars(figure.Figure(report.SwitchCost)),
	)
	table = page.Table("", "the router's dearest turns", ">requests", ">est. cost")
	for _, turn := range report.DearestTurns {
		table.Row(turn.File+":"+strconv.Itoa(turn.Line), strconv.Itoa(turn.Requests), dollars(figure.Figure(turn.Cost)))
	}
}

// OutcomesPage shows the policies on a set of measured outcomes.
func OutcomesPage(report *outcomes.Report) *Page {
	page, own := &Page{}, report.Policies[0]
	page.Line(
		"On %s, the router resolves %s at %s for each.",
		count(report.Tasks, "task"),
		number(own.Quality, "%.1f%%"),
		dollars(own.Cost),
	)
	page.Line("%s", verdict(own, measured))
	addRetry(page, report)
	addPolicies(page, report.Policies, "cost per task", "% resolved")
	page.Line(
		"These results are measured. Each task was routed with a table built from the other %d of %d folds.",
		report.Folds-1,
		report.Folds,
	)
	page.Line("The figures are the mean over %s into folds.", count(report.Shuffles, "division"))
	page.Line("Overpay is cost over that of the cheapest mix of fixed points with the same rate; ~ is inside the noise.")
	addRivals(page, report.Retry.Rivals)
	return page
}
