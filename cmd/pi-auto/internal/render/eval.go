package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"pi-auto/eval"
	"pi-auto/eval/stats"
	"pi-auto/eval/tune"
	"pi-auto/internal/figure"
)

// A Replay is all that the eval command reports on some sessions.
type Replay struct {
	*eval.Report
	Tuning   *tune.Tuning `json:"tuning,omitempty"`
	Warnings []string     `json:"warnings"`
	// Unbilled is set if some of the bill was worked out from list prices, since its logs have none.
	Unbilled bool `json:"unbilled,omitempty"`
	// Agents names those that wrote the sessions.
	Agents []string `json:"-"`
}

// EvalPage shows a replay: the answers in words first, then the figures.
func EvalPage(report *Replay) *Page {
	page := &Page{}
	addAnswers(page, report)
	addEvidence(page, report)
	return page
}

// addEvidence is all that follows the first screen.
func addEvidence(page *Page, report *Replay) {
	page.Prose("Against always using one model")
	addFixed(page, report)
	addEstimates(page, report)
	addPayments(page, report)
	addMethod(page, report)
	addBreakdown(page, report)
	if report.Tuning != nil {
		addTuning(page, report)
	}
}

// addEstimates gives only the overpay an interval. Those of cost and quality mostly show how sessions differ in
// size, which is the same for every policy.
func addEstimates(page *Page, report *Replay) {
	const heading = "Estimated cost and quality of each policy"
	table := page.Table(heading, "policy", ">cost", ">quality", ">overpay", ">95% range")
	row := func(name string, policy stats.Policy) {
		quality, ends := number(policy.Quality, "%.1f"), interval(policy.OverpayInterval, "%.2f")
		table.Row(name, dollars(policy.Cost), quality, overpay(policy), ends)
	}
	for _, policy := range report.Policies {
		row(policy.Name, policy)
		if policy.Name == "router" && report.cautiousDiffers() {
			row("router, cautious", report.Cautious)
		}
	}
}

func addMethod(page *Page, report *Replay) {
	own := report.Router()
	page.Prose("")
	page.Line("as-recorded is the models you used, router is pi-auto, and fixed is one model for everything. " +
		"random deals the router's models out blindly; hindsight knows in advance how long each turn will be.")
	page.Line("Overpay is cost over that of the cheapest mix of fixed models with the same quality: " +
		"below 1 is a gain. ~ marks one that could be chance.")
	page.Line("%s The scores are from %s.", report.Note, report.Source)
	if own.CostInterval[0].Known() && own.QualityInterval[0].Known() {
		cost, quality := costInterval(own.CostInterval), interval(own.QualityInterval, "%.1f")
		page.Line("The router's 95%% ranges are $%s for cost and %s for quality.", cost, quality)
	}
	if !changesWithSlope(own, report.Slopes) && own.Overpay.Known() {
		addSlopes(page, own, report.Slopes)
	}
	if repriced := figure.Figure(report.Recorded.Repriced); repriced > 0 && report.asRecordedCost().Known() {
		const check = "Check: at the same prices, your recorded tokens come to %s. " +
			"as-recorded, which has the replay's model of the cache, is %s from that."
		gap := math.Abs(float64(report.asRecordedCost()/repriced - 1))
		page.Line(check, dollars(repriced), number(figure.Figure(100*gap), "%.1f%%"))
	}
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
		cost, costEnds := dollars(policy.Cost), costInterval(policy.CostInterval)
		quality, qualityEnds := number(policy.Quality, "%.1f"), interval(policy.QualityInterval, "%.1f")
		overpayEnds := interval(policy.OverpayInterval, "%.2f")
		table.Row(policy.Name, cost, costEnds, quality, qualityEnds, overpay(policy), overpayEnds)
	}
}

func addBreakdown(page *Page, report *Replay) {
	table := page.Table("", "the router's models", ">requests", ">est. cost")
	for _, share := range report.Models {
		table.Row(share.Name, report.percentOf(share.Requests), dollars(figure.Figure(share.Cost)))
	}
	var modes []string
	for _, share := range report.Modes {
		modes = append(modes, share.Name+" "+report.percentOf(share.Requests))
	}
	page.Prose("")
	page.Line("Modes: %s.", strings.Join(modes, ", "))
	cacheWrites := dollars(figure.Figure(report.SwitchCost))
	page.Line("Switches: %d, costing an estimated %s in cache writes.", report.Switches, cacheWrites)
	table = page.Table("", "the router's dearest turns", ">requests", ">est. cost")
	for _, turn := range report.DearestTurns {
		place := turn.File + ":" + strconv.Itoa(turn.Line)
		table.Row(place, strconv.Itoa(turn.Requests), dollars(figure.Figure(turn.Cost)))
	}
}
