package eval

import (
	"fmt"
	"slices"

	"pi-auto/router"
)

// EstimateNote goes wherever a replay's quality is shown.
const EstimateNote = "Quality is an estimate from benchmark scores and turn lengths: no other model was run on these turns."

// The ends of the range of slopes that public runs suggest.
var slopeRange = [...]float64{0.2, 2.4}

// A Report is what a replay found.
type Report struct {
	Totals
	// Source is the edition that the scores come from.
	Source   string   `json:"source"`
	Slope    float64  `json:"slope"`
	Note     string   `json:"note"`
	Policies []Policy `json:"policies"`
	Verdict  Verdict  `json:"verdict"`
	// Slopes holds the router's result at each end of the plausible range.
	Slopes []AtSlope `json:"slopes"`
	Hull   Hull      `json:"hull"`
	Breakdown
	Tuning   *Tuning  `json:"tuning,omitempty"`
	Warnings []string `json:"warnings"`

	// Trace has a row for each request under the router, if it was asked for.
	Trace []TraceRow `json:"-"`
}

// AtSlope is a policy's result under another slope.
type AtSlope struct {
	Slope float64 `json:"slope"`
	Policy
	Verdict Verdict `json:"verdict"`
}

// Find returns the policy of that name, and whether there is one.
func Find(policies []Policy, name string) (Policy, bool) {
	at := slices.IndexFunc(policies, func(policy Policy) bool { return policy.Name == name })
	if at < 0 {
		return Policy{}, false
	}
	return policies[at], true
}

// Extras are the parts of a report that are made only on request.
type Extras struct {
	Trace bool
	// Tune is nil for no tuning.
	Tune *TuneOptions
}

// Report replays the config in force and the policies that it is compared with.
func (p *Replay) Report(extras Extras) (*Report, error) {
	routed := p.newPicks()
	var scores []float64
	var noteScore func(int, *router.Decision)
	if extras.Trace {
		scores = make([]float64, len(p.steps))
		noteScore = func(step int, decision *router.Decision) { scores[step] = decision.State.Score }
	}
	if err := p.decide(&decider{}, p.router, routed, noteScore); err != nil {
		return nil, err
	}
	baselines, err := p.baselines()
	if err != nil {
		return nil, err
	}

	report := &Report{
		Totals: p.totals, Source: p.router.Edition.Name, Slope: p.options.Slope, Note: EstimateNote,
		Warnings: append([]string{}, p.warnings...), Slopes: make([]AtSlope, len(slopeRange)),
	}
	jobs := []func(){
		func() { report.Policies, report.Hull = compare(p.contenders(routed, baselines)) },
		func() { report.Breakdown = p.breakdown(routed) },
		func() { report.Slopes = p.atOtherSlopes("router", routed, baselines) },
	}
	inParallel(len(jobs), func(_ *struct{}, i int) { jobs[i]() })

	own, _ := Find(report.Policies, "router")
	report.Verdict = own.Verdict()
	if count := report.UnpricedRequests; count > 0 {
		report.Warnings = append(report.Warnings, fmt.Sprintf("the router sends %d requests to models with no known price, which its cost leaves out; set priceBlended for them", count))
	}
	if extras.Trace {
		report.Trace = p.trace(routed, scores)
	}
	if extras.Tune != nil {
		if report.Tuning, err = p.tune(*extras.Tune, own, baselines); err != nil {
			return nil, err
		}
		if tuned := report.Tuning.HeldOut; tuned != nil {
			report.Policies = append(report.Policies, *tuned)
		}
	}
	return report, nil
}

func (p *Replay) contenders(routed *Picks, baselines []baseline) []contender {
	hardness := p.hardness(p.options.Slope)
	own := contender{name: "router", tally: p.tally(routed, hardness)}
	fixed := p.fixedContenders(baselines, hardness)
	contenders := slices.Concat(
		[]contender{{name: "as-recorded", tally: p.tally(p.recorded, hardness)}, own},
		fixed,
		[]contender{{name: "random", tally: p.tally(p.shuffled(routed), hardness)}},
	)
	var priced []baseline
	for i := range baselines {
		if fixed[i].unpriced == 0 {
			priced = append(priced, baselines[i])
		}
	}
	if quality := own.spot(sampler{len(p.sessions)}.whole()).Quality; len(priced) > 0 && Figure(quality).Known() {
		contenders = append(contenders, contender{name: "hindsight", tally: p.tally(p.hindsight(priced, hardness, quality), hardness)})
	}
	return contenders
}

func (p *Replay) atOtherSlopes(name string, n *Picks, baselines []baseline) []AtSlope {
	results := make([]AtSlope, len(slopeRange))
	for i, slope := range slopeRange {
		hardness := p.hardness(slope)
		policies, _ := compare(append([]contender{{name: name, tally: p.tally(n, hardness)}}, p.fixedContenders(baselines, hardness)...))
		results[i] = AtSlope{slope, policies[0], policies[0].Verdict()}
	}
	return results
}
