package datasets

import (
	"fmt"
	"math"
	"strings"

	"pi-auto/canonical"
	"pi-auto/internal/sheet"
	"pi-auto/model"
)

// Other harnesses differ from model to model, so their results do not compare.
const sharedHarness = "mini-swe-agent"

type rampResult struct {
	Task     string       `csv:"instance_id"`
	Model    string       `csv:"model"`
	Harness  string       `csv:"harness"`
	Resolved sheet.Number `csv:"resolved"`
	Cost     sheet.Number `csv:"agent_cost_usd"`
}

// parseRampResults averages one row per task and model into one per model.
func parseRampResults(name string, text []byte) (Import, error) {
	table, err := sheet.Parse(name, text, "instance_id", "model", "resolved", "agent_cost_usd")
	if err != nil {
		return Import{}, err
	}
	var results []rampResult
	if err := table.Decode(&results); err != nil {
		return Import{}, err
	}
	type tally struct{ runs, resolved, priced, cost float64 }
	tallies := map[Row]*tally{}
	parsed, others := Import{Source: SourceNamed("ramp")}, 0
	for i, result := range results {
		var row Row
		row.Model, row.Effort = cutEffortSuffix(result.Model)
		switch {
		case table.Has("harness") && !strings.EqualFold(result.Harness, sharedHarness):
			others++
			continue
		case row.Model == "":
			return Import{}, table.Errorf(i, "the model is missing")
		case result.Resolved.Value > 1:
			return Import{}, table.Errorf(i, "resolved must be True or False")
		}
		if tallies[row] == nil {
			tallies[row], parsed.Rows = &tally{}, append(parsed.Rows, row)
		}
		sum := tallies[row]
		sum.runs++
		sum.resolved += result.Resolved.Value
		if result.Cost.Value > 0 {
			sum.priced++
			sum.cost += result.Cost.Value
		}
	}
	for i, row := range parsed.Rows {
		sum := tallies[row]
		parsed.Rows[i].Quality = math.Round(1000*sum.resolved/sum.runs) / 10
		parsed.Rows[i].CostPerTask = sum.cost / max(sum.priced, 1)
	}
	if others > 0 {
		parsed.Notes = []string{fmt.Sprintf("left out %d results from harnesses other than %s", others, sharedHarness)}
	}
	return parsed, nil
}

// cutEffortSuffix splits a name such as "fireworks_ai/glm-5p1-high".
func cutEffortSuffix(id string) (string, model.Level) {
	dash := strings.LastIndexByte(id, '-')
	effort := model.LevelNamed(strings.ToLower(id[dash+1:]))
	if dash < 0 || effort == model.NoLevel {
		return canonical.Normalize(id), model.NoLevel
	}
	return canonical.Normalize(id[:dash]), effort
}
