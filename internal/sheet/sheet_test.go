package sheet

import (
	"bytes"
	"encoding/csv"
	"strings"
	"testing"

	"pi-auto/internal/testkit"
)

type row struct {
	Task string `csv:"task"`
	Cost Number `csv:"cost"`
}

func tasksIn(text string) ([]string, error) {
	table, err := Parse("t", []byte(text), "task", "cost")
	if err != nil {
		return nil, err
	}
	var rows []row
	err = table.Decode(&rows)
	var tasks []string
	for _, row := range rows {
		tasks = append(tasks, row.Task)
	}
	return tasks, err
}

func TestARowMayStartWithAHash(t *testing.T) {
	for text, want := range map[string][]string{
		"task,cost,note\n#0,1,\n#1,2\n# 2,3,\n":               {"#0", "#1", "# 2"},
		"task,cost,note\n# a \"remark\", of mine\n#x\na,1\n":  {"a"},
		"# by, task, cost\n#,task,cost\n1,a,1\n":              {"a"},
		"task,cost\n\"a\n# in a cell\",1\n## a remark\nb,1\n": {"a\n# in a cell", "b"},
	} {
		tasks, err := tasksIn(text)
		testkit.Check(t, err)
		testkit.Equal(t, want, tasks)
	}
	_, err := tasksIn("task,cost\n# a remark\na,x\n")
	testkit.Fails(t, err, "t:3: cost")
}

func TestAnOversizedTableIsRefusedInLittleMemory(t *testing.T) {
	const header = "task,cost\n"
	wideHeader := "task,cost" + strings.Repeat(",", 900) + "end\n"
	for _, c := range []struct{ text, want string }{
		{header + strings.Repeat(",", 60<<20), "t: more than the limit of 5000000 cells"},
		{strings.Repeat(",", 60<<20), "t: no header row"},
		{header + strings.Repeat(",", 2_000) + "a", "t:2: more than the limit of 1000 columns"},
		{header + strings.Repeat("a\n", 600_000), "t:500002: more than the limit of 500000 rows"},
		{wideHeader + strings.Repeat("a\n", 400_000), "more than the limit of 5000000 cells"},
	} {
		testkit.AllocatesUnder(t, 200, func() {
			_, err := tasksIn(c.text)
			testkit.Fails(t, err, c.want)
		})
	}
}

func FuzzNoRowIsLost(f *testing.F) {
	for _, seed := range []string{"#0", "# a", "a\n# b", `"`, "T\ntask;cost\na;1,5\n", "task|cost\r#|$1%\r"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if _, err := tasksIn(cell); err != nil && !strings.HasPrefix(err.Error(), "t:") {
			t.Errorf("the error names no place: %v", err)
		}
		var text bytes.Buffer
		testkit.Check(t, csv.NewWriter(&text).WriteAll([][]string{{"task", "cost"}, {cell, "1"}, {"last", "2"}}))
		tasks, err := tasksIn(text.String())
		testkit.Check(t, err)
		testkit.Equal(t, 2, len(tasks))
	})
}
