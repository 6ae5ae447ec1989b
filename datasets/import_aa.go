package datasets

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pi-auto/canonical"
	"pi-auto/costs"
	"pi-auto/internal/jsonc"
	"pi-auto/model"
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
		row.CostPerTask = model.IndexCost.PerTask.Total
		row.PriceBlended = costs.Rates{Input: model.Pricing.Input, Output: model.Pricing.Output}.Blended()
		row.TPS = cmp.Or(model.PerformanceV3.TPS, model.Performance.TPS, model.MedianTPS)
		parsed.Rows = append(parsed.Rows, row.plausible())
	}
	if left := len(reply.Data) - len(parsed.Rows); left > 0 {
		parsed.Notes = append(
			parsed.Notes,
			fmt.Sprintf("left out %d of %d entries: no score, or a model and effort listed before", left, len(reply.Data)),
		)
	}
	if pages := reply.Pagination.TotalPages; pages > 1 {
		parsed.Notes = append(
			parsed.Notes,
			fmt.Sprintf(`this is one page of %d; join their "data" lists to import every model`, pages),
		)
	}
	return parsed, nil
}

// runWords say, at the end of a slug, how the model was run. So do the levels' names.
var runWords = []string{"non", "reasoning", "thinking", "adaptive", "effort", "instruct"}

// point returns the entry's model and effort. The effort is in the name's parentheses, the slug's end, or both.
func (m *aaModel) point() Row {
	title, notes, _ := strings.Cut(strings.ToLower(m.Name), "(")
	var row Row
	var run string
	row.Model, run = cutRun(canonical.Normalize(m.Slug), title)
	notes += run
	for _, word := range wordsOf(notes) {
		row.Effort = cmp.Or(row.Effort, model.LevelNamed(word))
	}
	if strings.Contains(notes, "non-reasoning") {
		row.Effort = model.Off
	}
	return row
}

// cutRun splits a slug into the model and how it was run. A word that the title has too stays
// with the model, as "max", "medium" or "thinking" can be part of its own name.
func cutRun(slug, title string) (key, run string) {
	words, own := strings.Split(slug, "-"), wordsOf(title)
	for range min(len(words)-1, len(runWords)) {
		last := words[len(words)-1]
		isRun := slices.Contains(runWords, last) || title != "" && model.LevelNamed(last) != model.NoLevel
		if !isRun || occurrences(words, last) <= occurrences(own, last) {
			break
		}
		words = words[:len(words)-1]
	}
	key = strings.Join(words, "-")
	return key, slug[len(key):]
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

func occurrences(words []string, word string) (count int) {
	for _, other := range words {
		if other == word {
			count++
		}
	}
	return count
}
