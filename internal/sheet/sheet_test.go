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
