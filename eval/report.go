package eval

import (
	"fmt"
	"slices"

	"pi-auto/eval/stats"
	"pi-auto/internal/figure"
	"pi-auto/internal/parallel"
	"pi-auto/router"
)

// EstimateNote goes wherever a replay's quality is shown.
const EstimateNote = "Quality is an estimate from benchmark scores and turn lengths: " +
	"no other model was run on these turns."

// The ends of the range of slopes that public runs suggest.
var slopeRange = [...]float64{0.2, 2.4}

// A Report is what a replay found.
type Report struct {
	Totals
	// Source is the edition that the scores come from.
	Source string `json:"source"`
	// PriceBasis names the prices behind the bill and every policy: ListPrices or OwnPrices.
	PriceBasis string         `json:"priceBasis"`
	Slope      float64        `json:"slope"`
	Note       string         `json:"note"`
	Policies   []stats.Policy `json:"policies"`
	Verdict    stats.Verdict  `json:"verdict"`
	// Cautious is the router's result with less credit for a turn that changes model.
	Cautious stats.Policy `json:"cautious"`
	// Slopes holds the router's result at each end of the plausible range.
	Slopes []AtSlope  `json:"slopes"`
	Hull   stats.Hull `json:"hull"`
	Breakdown
	Used Used `json:"used"`
	// CapsContext says that the config gives large contexts to a weaker model, which the estimate flatters.
	CapsContext bool `json:"-"`
	// Funded says that the user has a plan or a budget, so that cash can differ from cost.
	Funded bool `json:"-"`
	// Warnings are for the command to show, with its own.
	Warnings []string `json:"-"`

	// Trace has a row for each request under the router, if it was asked for.
	Trace []TraceRow `json:"-"`
}

// AtSlope is a policy's result under another slope.
type AtSlope struct {
	Slope float64 `json:"slope"`
	stats.Policy
	Verdict stats.Verdict `json:"verdict"`
}

// Report replays the config in force and the policies that it is compared with.
func (p *Replay) Report(withTrace bool) (*Report, error) {
	routed := p.newPicks()
	var scores []float64
	var noteScore func(int, *router.Decision)
	if withTrace {
		scores = make([]float64, len(p.steps))
		noteScore = func(step int, decision *router.Decision) { scores[step] = decision.State.Score }
	}
	if err := p.decide(&decider{}, Always(p.router), routed, noteScore); err != nil {
		return nil, err
	}

	report := &Report{
		Totals: p.totals, Source: p.router.Edition.Name, Slope: p.options.Slope, Note: EstimateNote,
		PriceBasis: p.priceBasis(), Funded: p.timeline != nil, Warnings: slices.Clone(p.warnings),
	}
	jobs := []func(){
		func() { report.Policies, report.Hull = stats.Compare(p.contenders(routed)) },
		func() { report.Cautious = p.JudgeCautiously("router", routed) },
		func() { report.Used = p.used(routed) },
		func() { report.Breakdown = p.breakdown(routed) },
		func() { report.Slopes = p.AtOtherSlopes("router", routed) },
	}
	parallel.Each(len(jobs), func(_ *struct{}, i int) { jobs[i]() })

	report.Verdict = Verdict(report.Router(), report.Cautious, report.Slopes)
	report.CapsContext = p.router.Config.ContextCap != nil
	if count := report.UnpricedRequests; count > 0 {
		const advice = "which its cost leaves out; set priceBlended for them"
		warning := fmt.Sprintf("the router sends %d requests to models with no known price, %s", count, advice)
		report.Warnings = append(report.Warnings, warning)
	}
	if withTrace {
		report.Trace = p.trace(routed, scores)
	}
	return report, nil
}

// Router returns the policy of the config in force.
func (r *Report) Router() stats.Policy {
	own, _ := stats.Find(r.Policies, "router")
	return own
}

func (p *Replay) contenders(routed *Picks) []stats.Contender {
	own := stats.Contender{Name: "router", Tally: p.Tally(routed)}
	fixed := p.fixedContenders(p.usual)
	contenders := slices.Concat(
		[]stats.Contender{{Name: "as-recorded", Tally: p.Tally(p.recorded)}, own},
		fixed,
		[]stats.Contender{{Name: "random", Tally: p.Tally(p.shuffled(routed))}},
	)
	var priced []baseline
	for i := range p.baselines {
		if fixed[i].Unpriced == 0 {
			priced = append(priced, p.baselines[i])
		}
	}
	if quality := own.Whole().Quality; len(priced) > 0 && figure.Figure(quality).Known() {
		best := p.hindsight(priced, quality)
		contenders = append(contenders, stats.Contender{Name: "hindsight", Tally: p.Tally(best)})
	}
	return contenders
}

// Judge compares some picks with the fixed policies.
func (p *Replay) Judge(name string, n *Picks) (stats.Policy, stats.Hull) {
	return p.judge(name, n, p.usual)
}

// JudgeCautiously is Judge with less credit for a turn that changes model.
func (p *Replay) JudgeCautiously(name string, n *Picks) stats.Policy {
	policy, _ := p.judge(name, n, p.cautious)
	return policy
}

// Verdict is that of a policy, except that routing pays only if it does so under every other estimate too.
func Verdict(usual, cautious stats.Policy, slopes []AtSlope) stats.Verdict {
	doubted := func(at AtSlope) bool { return at.Verdict != stats.Pays }
	if usual.Verdict() == stats.Pays && (cautious.Verdict() != stats.Pays || slices.ContainsFunc(slopes, doubted)) {
		return stats.InsideNoise
	}
	return usual.Verdict()
}

func (p *Replay) judge(name string, n *Picks, e *estimator) (stats.Policy, stats.Hull) {
	own := stats.Contender{Name: name, Tally: p.tally(n, e)}
	return stats.Judge(own, p.fixedContenders(e))
}

// AtOtherSlopes is Judge at each end of the plausible range of slopes.
func (p *Replay) AtOtherSlopes(name string, n *Picks) []AtSlope {
	results := make([]AtSlope, len(slopeRange))
	for i, slope := range slopeRange {
		policy, _ := p.judge(name, n, p.estimator(slope, usualRecovery))
		results[i] = AtSlope{slope, policy, policy.Verdict()}
	}
	return results
}
