package datasets

import (
	"fmt"
	"strings"

	"pi-auto/canonical"
	"pi-auto/internal/sheet"
	"pi-auto/model"
)

// tableRow is a line of a CSV in the format of the bundled ones.
type tableRow struct {
	Model        string       `csv:"model"`
	Effort       string       `csv:"effort"`
	Quality      sheet.Number `csv:"resolve_rate,intelligence"`
	CostPerTask  sheet.Number `csv:"cost_per_task_usd"`
	PriceBlended sheet.Number `csv:"price_blended_usd_per_mtok"`
	IndexCost    sheet.Number `csv:"index_cost_usd"`
	TPS          sheet.Number `csv:"tps"`
	Coding       sheet.Number `csv:"coding"`
	Agentic      sheet.Number `csv:"agentic"`
}

// parseTable returns a table's rows and the source that its columns point to.
func parseTable(name string, text []byte) (rows []Row, source string, err error) {
	table, err := sheet.Parse(name, text, "model")
	if err != nil {
		return nil, "", err
	}
	switch {
	case table.Has("resolve_rate") == table.Has("intelligence"):
		return nil, "", fmt.Errorf("%s: needs exactly one of the columns resolve_rate and intelligence", name)
	case table.Has("resolve_rate"):
		source = "ramp"
	default:
		source = "aa"
	}
	var lines []tableRow
	if err := table.Decode(&lines); err != nil {
		return nil, "", err
	}
	type point struct {
		model  string
		effort model.Level
	}
	seen := make(map[point]bool, len(lines))
	for i, line := range lines {
		// No model's name starts so: the row has been commented out.
		if strings.HasPrefix(line.Model, "#") {
			continue
		}
		row := Row{
			Model: strings.ToLower(line.Model), Quality: line.Quality.Value,
			CostPerTask: line.CostPerTask.Value, PriceBlended: line.PriceBlended.Value, IndexCost: line.IndexCost.Value,
			TPS: line.TPS.Value, Coding: line.Coding.Value, Agentic: line.Agentic.Value,
		}
		if err := row.Effort.UnmarshalText([]byte(line.Effort)); err != nil {
			return nil, "", table.Errorf(i, "effort: %w", err)
		}
		key := point{canonical.Normalize(line.Model), row.Effort}
		switch {
		case line.Model == "":
			return nil, "", table.Errorf(i, "the model is missing")
		case !line.Quality.Given || line.Quality.Value > 100:
			return nil, "", table.Errorf(i, "%s needs a score from 0 to 100", line.Model)
		case seen[key]:
			return nil, "", table.Errorf(i, "%s is listed twice at the same effort", line.Model)
		}
		seen[key] = true
		rows = append(rows, row)
	}
	return rows, source, nil
}
