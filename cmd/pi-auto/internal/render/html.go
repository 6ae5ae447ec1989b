package render

import (
	"bytes"
	_ "embed"
	"html/template"
	"math"
	"slices"
	"strings"

	"pi-auto/cmd/pi-auto/internal/render/chart"
	"pi-auto/eval/outcomes"
	"pi-auto/eval/stats"
	"pi-auto/eval/tune"
	"pi-auto/frontier"
)

//go:embed page.html
var pageTemplate string

// A document shows its Lead, then a plot with its Caption, then its Page.
type document struct {
	Headline, Caption    string
	Tone                 stats.Verdict
	WidePlot, NarrowPlot template.HTML
	Lead, Page           *Page
}

func (d document) html(plot *chart.Chart) ([]byte, error) {
	// One drawing, scaled down to a phone, would have text too small to read.
	wide, err := plot.SVG(chart.Wide)
	if err != nil {
		return nil, err
	}
	narrow, err := plot.SVG(chart.Narrow)
	if err != nil {
		return nil, err
	}
	d.WidePlot, d.NarrowPlot = template.HTML(wide), template.HTML(narrow) // the chart escapes its own text
	page, err := template.New("page").Funcs(template.FuncMap{"clean": Clean}).Parse(pageTemplate)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, d)
	return out.Bytes(), err
}

// EvalHTML returns a replay as one self-contained page.
func EvalHTML(report *Replay) ([]byte, error) {
	plot := policyChart(report.Policies, report.Hull, "estimated cost, $ (log scale)", "estimated quality")
	doc := document{
		Headline: report.headline(),
		Lead:     &Page{},
		Page:     &Page{},
		Caption: "The red dot is pi-auto. In the green area, above and left of the fixed models, " +
			"a policy gets more for its money than they do. Costs and quality are estimates.",
	}
	addAnswers(doc.Lead, report)
	addEvidence(doc.Page, report)
	if t := report.Tuning; t != nil {
		curve := chart.Line{Name: "tuned, on held-out sessions", Color: chart.Green, Dashed: true}
		for _, point := range t.Curve {
			curve.Path = append(curve.Path, chart.XY{X: point.Cost, Y: point.Quality})
		}
		plot.Lines = append(plot.Lines, curve)
		if t.Finding == tune.Proposed {
			cost, quality := dollars(t.HeldOut.Cost), number(t.HeldOut.Quality, "%.1f")
			doc.Headline += " Once tuned: " + cost + ", at a quality of " + quality + "."
		}
	}
	return doc.html(plot)
}

// OutcomesHTML returns the report on measured outcomes as one self-contained page.
func OutcomesHTML(report *outcomes.Report) ([]byte, error) {
	return document{
		Headline: verdict(report.Policies[0], measured), Tone: report.Verdict, Page: OutcomesPage(report),
		Caption: "In the green area, above and left of the fixed points, a policy gets more for its money.",
	}.html(policyChart(report.Policies, report.Hull, "mean cost of a task, $ (log scale)", "% of tasks resolved"))
}

// Past this many fixed points, only those on the hull get a label.
const mostFixedLabels = 12

func policyChart(policies []stats.Policy, hull stats.Hull, xName, yName string) *chart.Chart {
	plot := &chart.Chart{XName: xName, YName: yName}
	mixes := chart.Line{Name: "cheapest mix of fixed models", Color: chart.Grey, ShadeAbove: true}
	for _, corner := range hull {
		mixes.Path = append(mixes.Path, chart.XY{X: corner.Cost, Y: corner.Quality})
	}
	plot.Lines = append(plot.Lines, mixes)
	for _, policy := range policies {
		mark := chart.Mark{
			X: float64(policy.Cost), Y: float64(policy.Quality),
			Label: policy.Name,
			Color: chart.Blue,
		}
		switch {
		case policy.Fixed && len(policies) > mostFixedLabels && math.Abs(float64(policy.Overpay)-1) > 1e-6:
			mark.Label, mark.Color = "", chart.Pale
		case policy.Fixed:
			mark.Label, mark.Color = shortName(strings.TrimPrefix(policy.Name, "fixed:")), chart.Grey
		case policy.Name == "router":
			mark.Color, mark.Strong = chart.Red, true
		case policy.Name == "tuned":
			mark.Color, mark.Strong = chart.Green, true
		}
		plot.Marks = append(plot.Marks, mark)
	}
	return plot
}

// HTML returns the frontier as one self-contained page.
func (f *Frontier) HTML() ([]byte, error) {
	plot := &chart.Chart{
		XName: f.Unit + " (log scale)",
		YName: f.router.Edition.Source.Quality,
		Rules: map[string]float64{},
	}
	line := chart.Line{Name: "frontier", Color: chart.Blue}
	for _, point := range slices.Backward(f.Points) {
		mark := chart.Mark{X: float64(point.Cost), Y: float64(point.Quality), Color: chart.Pale}
		if point.OnFrontier {
			mark.Label, mark.Color, line.Path = shortName(point.String()), chart.Blue, append(line.Path, mark.XY)
		}
		plot.Marks = append(plot.Marks, mark)
	}
	plot.Lines = []chart.Line{line}
	for _, mode := range frontier.Modes[frontier.Medium:] {
		plot.Rules[mode.String()] = f.router.Edition.Bands[mode]
	}
	return document{
		Headline: "The cost-quality frontier of your pool in " + f.Source, Page: f.Page(),
		Caption: "The router picks among the blue points. Each pale one is beaten on both cost and quality.",
	}.html(plot)
}

func shortName(route string) string { return Clean(route[strings.LastIndexByte(route, '/')+1:]) }
