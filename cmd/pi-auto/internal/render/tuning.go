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

func addTuning(page *Page, t *tune.Tuning, inForce stats.Policy) {
	if len(t.Curve) > 0 {
		table := page.Table(
			"Tuning: what each --min-quality gives on held-out sessions",
			">least quality",
			">est. cost",
			">est. quality",
			">overpay",
		)
		for _, point := range t.Curve {
			table.Row(
				fmt.Sprint(point.MinQuality),
				dollars(figure.Figure(point.Cost)),
				score(point.Quality),
				number(point.Overpay, "%.2f"),
			)
		}
	}
	page.Section("")
	least := number(t.MinQuality, "%.1f")
	switch t.Finding {
	case tune.TooFewSessions:
		page.Line("Too few sessions to tune: it takes %d with requests. Nothing is proposed.", tune.FewestSessions)
		return
	case tune.OutOfReach:
		page.Line("No config reaches an estimated quality of %s with this pool. Nothing is proposed.", least)
		return
	case tune.NothingToGain:
		page.Line(
			"The config in force reaches an estimated quality of %s, and any gain is inside the noise. Nothing is proposed.",
			least,
		)
		return
	}
	page.Line(
		"Tuned for an estimated quality of %s (%s, %d-fold cross-validation by session).",
		least,
		count(t.Candidates, "config"),
		t.Folds,
	)
	page.Line("On held-out sessions it costs an estimated %s at an estimated %s; the config in force, %s at %s.",
		dollars(t.HeldOut.Cost), number(t.HeldOut.Quality, "%.1f"), dollars(inForce.Cost), number(inForce.Quality, "%.1f"))
	page.Line("%s", verdict(*t.HeldOut, estimated))
	addSlopes(page, *t.HeldOut, t.Slopes)
	page.Section("Proposed change")
	for _, change := range t.Changes {
		page.Line("- %q: %s", change.Key, oneLine(change.From))
		page.Line("+ %q: %s", change.Key, oneLine(change.To))
	}
	if slices.ContainsFunc(
		t.Changes,
		func(change tune.Change) bool { return change.Key == "modeModels" || change.Key == "willingness" },
	) {
		page.Section("")
		page.Line(
			"Subagent tiers and automatic task profiles follow these modes too; " +
				"check `pi-auto subagent` and `pi-auto task status`.",
		)
	}
}

func oneLine(value any) string {
	text, err := json.MarshalIndent(value, "", "")
	if err != nil {
		return err.Error()
	}
	return strings.ReplaceAll(string(text), "\n", " ")
}
