package datasets

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pi-auto/canonical"
	"pi-auto/costs"
	"pi-auto/frontier"
	"pi-auto/internal/testkit"
	"pi-auto/model"
)

func imported(t *testing.T, text string) Import {
	t.Helper()
	parsed, err := ParseImport("t", []byte(text))
	testkit.Check(t, err)
	return parsed
}

func TestATableReadsTheSameAsSpreadsheetsSaveIt(t *testing.T) {
	for _, text := range []string{
		"model,effort,resolve_rate,cost_per_task_usd\nm-1.5,high,80.5,1.25\n",
		"Results\r\n\r\nModel;Effort;Resolve Rate;Cost per task USD;\r\nM-1.5;High;80,5;1,250;\r\n;;;;\r\n",
		"model,effort,resolve_rate,cost_per_task_usd\n# new\n#m-1,high,90,1\nm-1.5,high,80.5,1.25\n",
		"sep=\t\nmodel\teffort\tresolve_rate\tcost_per_task_usd\n m-1.5 \thigh\t80.5%\t$1.25",
	} {
		testkit.Equal(
			t,
			[]Row{{Model: "m-1.5", Effort: model.High, Quality: 80.5, CostPerTask: 1.25}},
			imported(t, text).Rows,
		)
	}
}

func TestRampsResultsAreAveraged(t *testing.T) {
	parsed := imported(t, `instance_id,model,harness,resolved,agent_cost_usd
a,fireworks_ai/glm-5p1-high,mini-swe-agent,True,1
b,fireworks_ai/glm-5p1-high,mini-swe-agent,False,3
a,fireworks_ai/glm-5p1-high,another,True,50
`)
	testkit.Equal(t, []Row{{Model: "glm-5-1", Effort: model.High, Quality: 50, CostPerTask: 2}}, parsed.Rows)
	testkit.Equal(t, []any{"ramp", 1}, []any{parsed.Source.Name, len(parsed.Notes)})
}

func TestAnAPIReplyGivesModelsAndEfforts(t *testing.T) {
	parsed := imported(t, `{"data": [
		{"name": "Made Up 2 (Adaptive Reasoning, Low Effort)", "slug": "made-up-2-low",
		"evaluations": {"artificial_analysis_intelligence_index": 40},
			"artificial_analysis_intelligence_index_cost": {"cost_per_task": {"total_cost": 0.5}},
		"performance_v3": {"mean_output_tokens_per_second": 90}},
		{"name": "Made Up Max (Non-reasoning)", "slug": "made-up-max-non-reasoning",
		"evaluations": {"artificial_analysis_intelligence_index": 30},
			"pricing": {"price_1m_input_tokens": 1, "price_1m_output_tokens": 5}},
		{"name": "Unscored", "slug": "unscored",
		"evaluations": {"artificial_analysis_intelligence_index": null}}]}`)
	testkit.Equal(t, []Row{
		{
			Model:       "made-up-2",
			Effort:      model.Low,
			Quality:     40,
			CostPerTask: 0.5,
			TPS:         90,
		},
		{Model: "made-up-max", Effort: model.Off, Quality: 30, PriceBlended: 2},
	}, parsed.Rows)
}

func TestABadTableIsRefusedWithItsPlace(t *testing.T) {
	const header = "model,resolve_rate,cost_per_task_usd\n"
	for text, want := range map[string]string{
		header + "a,80,1\nb,eighty,1": `t:3: resolve_rate: "eighty"`,
		header + "a,80,\"1,250\"":     "could mark decimals or thousands",
		header + "a,80,1,5":           "t:2: 4 cells under a header of 3",
		header + "a,80,1\nA,70,1":     "t:3: A is listed twice",
		header + "a,180,1":            "from 0 to 100",
		header + "a,80,1e308":         `t:2: cost_per_task_usd: "1e308" is more than the limit`,
		header + "a,0.8,1":            "not as fractions",
		header + "a,80,":              "no row has a cost",
		"name,score\na,1":             "no header row with the columns model",
	} {
		_, err := ParseImport("t", []byte(text))
		testkit.Fails(t, err, want)
	}
}

func TestAnEditionOfVersionOneOpensWithScaledBands(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "mine.json"), `{"version": 1, "source": "ramp", "date": "2027-01-01", "rows": [
		{"model": "m", "effort": "high", "quality": 75, "costPerTask": 2, "priceBlended": 3,
		"indexCost": 4, "tps": 5, "coding": 6, "agentic": 7}]}`)
	library, err := Library{}.Open(dir)
	testkit.Check(t, err)
	editions, _, err := library.Select("ramp")
	testkit.Check(t, err)
	testkit.Equal(t, []Row{{"m", model.High, 75, 2, 3, 4, 5, 6, 7}}, editions[0].Rows)
	testkit.Equal(t, frontier.Bands{0, 64.4, 68.7, 73}, editions[0].Bands)
	testkit.Equal(t, editions[1].Bands, editions[0].Bands) // ramp-v2 has the same best score
}

func TestAResultNeedsMoreThanAProviderAndAnEffort(t *testing.T) {
	_, err := ParseImport("t", []byte("instance_id,model,resolved,agent_cost_usd\na,acme/-high,True,1\n"))
	testkit.Fails(t, err, "t:2: the model is missing")
}

func TestTheHeaderDecidesTheShape(t *testing.T) {
	for _, text := range []string{
		"model,resolve_rate,cost_per_task_usd,note\nm,50,2,one instance timed out\n",
		"Results on 80 instances\nmodel,resolve_rate,cost_per_task_usd,instances\nm,50,2,80\n",
		"// from the wiki\nmodel,resolve_rate,cost_per_task_usd\nm,50,2\n",
		strings.Repeat("A long title. ", 400) + "\ninstance_id,model,resolved,agent_cost_usd\n#1,m,1,2\n#2,m,0,2\n",
	} {
		testkit.Equal(t, []Row{{Model: "m", Quality: 50, CostPerTask: 2}}, imported(t, text).Rows)
	}
}

func TestAnImportThatWouldSlowEveryCommandIsRefused(t *testing.T) {
	const header = "model,resolve_rate,cost_per_task_usd\n"
	many := []byte(header)
	for i := range mostRows + 1 {
		many = fmt.Appendf(many, "m%d,80,1\n", i)
	}
	_, err := ParseImport("t", many)
	testkit.Fails(t, err, "t: more than the limit of 20000 models")
	_, err = ParseImport("t", []byte(header+strings.Repeat("m", 300)+",80,1"))
	testkit.Fails(t, err, "longer than the limit of 256 bytes")
}

func FuzzAnImportCanBeStoredAndRanked(f *testing.F) {
	f.Add("model;effort;intelligence;price_blended_usd_per_mtok;index_cost_usd\nm;low;40,5;1;1e-320\nm;high;50;1;2\n")
	f.Add("instance_id,model,resolved,agent_cost_usd\na,m-high,True,1e308\nb,m-high,True,1e308\n")
	absurd := strings.Replace(aaEntry("", "n"), ": 1,", ": 1e308,", 1)
	f.Add(`{"data": [` + aaEntry("M (high)", "m-high") + "," + absurd + "]}")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := ParseImport("t", []byte(text))
		if err != nil {
			testkit.Fails(t, err, "t:")
			return
		}
		edition := parsed.Source.NewEdition("e", "", parsed.Rows)
		_, err = json.Marshal([]any{edition.Scale, edition.Rows})
		testkit.Check(t, err)
		for _, row := range parsed.Rows {
			rows, _ := edition.Match(canonical.NameOf("", row.Model))
			cost := edition.Cost(row)
			if row.Model == "" || len(rows) == 0 || !(cost >= 0 && cost <= 2*costs.Largest) {
				t.Errorf("%+v costs %v and matches %v", row, cost, rows)
			}
		}
	})
}
