package outcomes

import (
	"fmt"
	"path/filepath"
	"testing"

	"pi-auto/eval/stats"
	"pi-auto/internal/figure"
	"pi-auto/internal/testkit"
	"pi-auto/router"
)

func outcomeSet(t *testing.T, extraRows string) (*Set, error) {
	dir, tasks, rows := t.TempDir(), "", "task,model,effort,resolved,cost_usd,requests\n"
	for i := range 20 {
		tasks += fmt.Sprintf("{\"task\": \"t%d\", \"prompt_chars\": 50}\n", i)
		// The weak model solves the even tasks quickly, and flounders on the odd ones.
		rows += fmt.Sprintf("t%d,weak,low,%d,1,%d\nt%[1]d,strong,high,1,10,30\n", i, 1-i%2, 5+95*(i%2))
	}
	testkit.Write(t, filepath.Join(dir, "tasks.jsonl"), tasks)
	testkit.Write(t, filepath.Join(dir, "outcomes.csv"), rows+extraRows)
	return Read(dir)
}

func TestMeasuredOutcomesByHand(t *testing.T) {
	set, err := outcomeSet(t, "t0,other,,,1,\nt1,other,,1,,\n")
	testkit.Check(t, err)
	config := router.DefaultConfig()
	config.Escalation = &router.Escalation{AfterRequests: 10, Mode: 3}
	report, err := set.Report(config.Rules, UsualUser)
	testkit.Check(t, err)
	testkit.Equal(t, 2, report.LeftOut)
	for name, want := range map[string][2]float64{
		"router": {1, 50}, "fixed:strong:high": {10, 100}, "oracle": {5.5, 100},
		"escalation": {(1 + 0.1 + 10) / 2, 100},
	} {
		got, _ := stats.Find(report.Policies, name)
		testkit.Near(t, want[0], float64(got.Cost))
		testkit.Near(t, want[1], float64(got.Quality))
	}
}

func TestABadOutcomeRowIsNamed(t *testing.T) {
	for row, want := range map[string]string{
		"t99,weak,low,1,1,1": "not in tasks.jsonl", "t0,weak,low,1,1,1": "second row",
		"t0,x,,2,1,1": "share from 0 to 1", "t0,x,,1,free,1": `cost_usd: "free"`,
	} {
		_, err := outcomeSet(t, row)
		testkit.Fails(t, err, "outcomes.csv:42: ", want)
	}
}

func TestATaskMayBeNamedByItsNumber(t *testing.T) {
	dir := t.TempDir()
	testkit.Write(t, filepath.Join(dir, "tasks.jsonl"), `{"task": "#0", "prompt_chars": 5}
		{"task": "a", "prompt_chars": 5}`)
	testkit.Write(t, filepath.Join(dir, "outcomes.csv"), "task,model,resolved,cost_usd\n#0,m,0,1\na,m,1,1\n")
	set, err := Read(dir)
	testkit.Check(t, err)
	report, err := set.Report(router.DefaultConfig().Rules, UsualUser)
	testkit.Check(t, err)
	testkit.Equal(t, figure.Figure(50), named(report, "fixed:m").Quality)
}

func TestTheWorkOnASetsPointsIsBounded(t *testing.T) {
	var rows []byte
	for i := range mostPoints {
		rows = fmt.Appendf(rows, "t0,m%d,,1,1,1\n", i)
	}
	_, err := outcomeSet(t, string(rows))
	testkit.Fails(t, err, "outcomes.csv:1040: more than the limit of 1000 models and efforts")
	testkit.Equal(t, []int{1, 4, 7}, spread([]int{1, 2, 3, 4, 5, 6, 7}, 3))
}

func named(report *Report, name string) stats.Policy {
	policy, _ := stats.Find(report.Policies, name)
	return policy
}

func TestARetryByHand(t *testing.T) {
	set, err := outcomeSet(t, "")
	testkit.Check(t, err)
	report, err := set.Report(router.DefaultConfig().Rules, User{Notice: 0.8, FalseAlarm: 0.2})
	testkit.Check(t, err)
	// The weak model goes first. The strong one then gets 80% of one half of the tasks and 20% of the other.
	testkit.Near(t, 1+(0.8+0.2)/2*10, float64(named(report, "retry").Cost))
	testkit.Near(t, 50+0.8*50, float64(named(report, "retry").Quality))
	testkit.Equal(t, 0, len(report.Retry.Rivals))
}

func TestASecondRunIsOneOfTheOtherRuns(t *testing.T) {
	// One of four runs passed. After a failure one of the other three does, and after the success none.
	got := User{Notice: 0.6, FalseAlarm: 0.2}.twice(run{known: true, resolved: 25, cost: 2, repeats: 4})
	testkit.Near(t, 25*0.8+75*0.6/3, got.resolved)
	testkit.Near(t, 2*(1+0.75*0.6+0.25*0.2), got.cost)
}
