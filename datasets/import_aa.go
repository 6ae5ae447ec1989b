package datasets

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"pi-auto/canonical"
	"pi-auto/costs"
	"pi-auto/internal/jsonc"
	"pi-auto/pi"
)

// aaReply covers both the legacy and the free endpoint.
type aaReply struct {
	Pagination struct {
		TotalPages int `json:"total_pages"`
	} `json:"pagination"`
	Data []aaModel `json:"data"`
}

type aaModel struct {
	Name        string `json:"name"`
	Slug        string `json:"slug"`
	Evaluations struct {
		Intelligence *float64 `json:"artificial_analysis_intelligence_index"`
		Coding       float64  `json:"artificial_analysis_coding_index"`
		Agentic      float64  `json:"artificial_analysis_agentic_index"`
	} `json:"evaluations"`
	IndexCost struct {
		PerTask struct {
			Total float64 `json:"total_cost"`
		} `json:"cost_per_task"`
	} `json:"artificial_analysis_intelligence_index_cost"`
	Pricing struct {
		Input  float64 `json:"price_1m_input_tokens"`
		Output float64 `json:"price_1m_output_tokens"`
	} `json:"pricing"`
	MedianTPS   float64 `json:"median_output_tokens_per_second"`
	Performance struct {
		TPS float64 `json:"median_output_tokens_per_second"`
	} `json:"performance"`
	PerformanceV3 struct {
		TPS float64 `json:"mean_output_tokens_per_second"`
	} `json:"performance_v3"`
}

func parseAAReply(name string, text []byte) (Import, error) {
	var reply aaReply
	if err := jsonc.Unmarshal(name, text, &reply); err != nil {
		return Import{}, err
	}
	parsed := Import{Source: SourceNamed("aa")}
	seen := map[Row]bool{}
	for i, model := range reply.Data {
		score := model.Evaluations.Intelligence
		if score == nil {
			continue
		}
		row := model.point()
		if row.Model == "" || *score < 0 || *score > 100 {
			return Import{}, fmt.Errorf("%s: entry number %d needs a slug and an index from 0 to 100", name, i+1)
		}
		if seen[row] {
			continue
		}
		seen[row] = true
		row.Quality, row.Coding, row.Agentic = *score, model.Evaluations.Coding, model.Evaluations.Agentic
		row.CostPerTask = max(model.IndexCost.PerTask.Total, 0)
		row.PriceBlended = max(costs.Rates{Input: model.Pricing.Input, Output: model.Pricing.Output}.Blended(), 0)
		row.TPS = cmp.Or(model.PerformanceV3.TPS, model.Performance.TPS, model.MedianTPS)
		parsed.Rows = append(parsed.Rows, row)
	}
	if left := len(reply.Data) - len(parsed.Rows); left > 0 {
		parsed.Notes = append(parsed.Notes, fmt.Sprintf("left out %d of %d entries: no score, or a model and effort listed before", left, len(reply.Data)))
	}
	if pages := reply.Pagination.TotalPages; pages > 1 {
		parsed.Notes = append(parsed.Notes, fmt.Sprintf(`this is one page of %d; join their "data" lists to import every model`, pages))
	}
	return parsed, nil
}

// point returns the entry's model and effort. The effort is in the name's
// parentheses, and the slug may repeat it. Only that is cut from the slug, as
// "-max" or "-medium" can be part of a model's own name.
func (m *aaModel) point() Row {
	title, notes, _ := strings.Cut(strings.ToLower(m.Name), "(")
	var row Row
	for _, word := range strings.FieldsFunc(notes, func(r rune) bool { return !unicode.IsLetter(r) }) {
		row.Effort = cmp.Or(row.Effort, pi.LevelNamed(word))
	}
	row.Model = canonical.Normalize(m.Slug)
	if effort := row.Effort.String(); effort != "" && strings.Count(row.Model, effort) > strings.Count(title, effort) {
		row.Model = strings.TrimSuffix(row.Model, "-"+effort)
	}
	if strings.Contains(notes, "non-reasoning") {
		row.Effort = pi.Off
	}
	for _, suffix := range []string{"-non-reasoning", "-reasoning", "-thinking", "-adaptive"} {
		if !strings.Contains(title, suffix[1:]) {
			row.Model = strings.TrimSuffix(row.Model, suffix)
		}
	}
	return row
}
