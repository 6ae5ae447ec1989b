package outcomes

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"pi-auto/internal/files"
	"pi-auto/internal/sheet"
	"pi-auto/model"
)

// fileLimit is the size limit of each file of an outcome set.
const fileLimit = 64 * files.MiB

// A set is held as a table of points by tasks, which must fit in memory however sparse it is.
const mostOutcomeCells = 5_000_000

// Every fold builds a router over all the points, and every resample ranks them.
const mostPoints = 1_000

// A Set is measured results of some points on the same tasks.
type Set struct {
	points      []measuredPoint
	promptChars []int
	// leftOut counts rows with no outcome or no cost.
	rows, leftOut int
	hasRequests   bool
}

type measuredPoint struct {
	model  string
	effort model.Level
	runs   []run // by task
}

type run struct {
	known bool
	// resolved is in percent.
	resolved, cost, requests float64
	// repeats is how many runs these are the means of, if that is known.
	repeats float64
}

type outcomeRow struct {
	Task     string       `csv:"task"`
	Model    string       `csv:"model"`
	Effort   string       `csv:"effort"`
	Resolved sheet.Number `csv:"resolved"`
	Cost     sheet.Number `csv:"cost_usd"`
	Requests sheet.Number `csv:"requests"`
	Runs     sheet.Number `csv:"runs"`
}

// Read reads tasks.jsonl and outcomes.csv from a folder.
func Read(dir string) (*Set, error) {
	set := &Set{}
	tasks, err := set.readTasks(filepath.Join(dir, "tasks.jsonl"))
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "outcomes.csv")
	text, err := files.Read(path, fileLimit)
	if err != nil {
		return nil, err
	}
	table, err := sheet.Parse(path, text, "task", "model", "resolved", "cost_usd")
	if err != nil {
		return nil, err
	}
	var rows []outcomeRow
	if err := table.Decode(&rows); err != nil {
		return nil, err
	}
	points := map[string]int{}
	for i, row := range rows {
		if err := set.add(row, tasks, points); err != nil {
			return nil, table.Errorf(i, "%w", err)
		}
	}
	if set.rows = len(rows); len(set.points) == 0 {
		return nil, fmt.Errorf("%s: no row has both an outcome and a cost", path)
	}
	return set, nil
}

func (s *Set) readTasks(path string) (map[string]int, error) {
	text, err := files.Read(path, fileLimit)
	if err != nil {
		return nil, err
	}
	tasks, number := map[string]int{}, 0
	for line := range bytes.Lines(text) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		task := struct {
			Task        string      `json:"task"`
			PromptChars json.Number `json:"prompt_chars"`
		}{}
		if err := json.Unmarshal(line, &task); err != nil {
			const shape = `{"task": NAME, "prompt_chars": NUMBER}`
			return nil, fmt.Errorf("%s:%d: expected one %s on each line: %w", path, number, shape, err)
		}
		name := strings.TrimSpace(task.Task)
		chars, err := task.PromptChars.Float64()
		if _, repeated := tasks[name]; repeated || name == "" || err != nil || chars < 0 {
			const needed = `a "task" that is not listed before, and a "prompt_chars" of 0 or more`
			return nil, fmt.Errorf("%s:%d: needs %s", path, number, needed)
		}
		tasks[name], s.promptChars = len(s.promptChars), append(s.promptChars, int(min(chars, 1e9)))
	}
	if len(tasks) < 2 {
		return nil, fmt.Errorf("%s: cross-validation needs at least 2 tasks", path)
	}
	return tasks, nil
}

func (s *Set) add(row outcomeRow, tasks, points map[string]int) error {
	point := measuredPoint{model: strings.ToLower(row.Model)}
	if err := point.effort.UnmarshalText([]byte(row.Effort)); err != nil {
		return fmt.Errorf("effort: %w", err)
	}
	task, listed := tasks[row.Task]
	if !row.Resolved.Percent {
		row.Resolved.Value *= 100
	}
	switch {
	case !listed:
		return fmt.Errorf("the task %.80q is not in tasks.jsonl", row.Task)
	case point.model == "":
		return fmt.Errorf("the model is missing")
	case row.Resolved.Value > 100:
		return fmt.Errorf("resolved must be a share from 0 to 1")
	case !row.Resolved.Given || !row.Cost.Given:
		s.leftOut++
		return nil
	}
	index, known := points[point.name()]
	if !known {
		if len(s.points) == mostPoints {
			return fmt.Errorf("more than the limit of %d models and efforts", mostPoints)
		}
		if index = len(s.points); (index+1)*len(tasks) > mostOutcomeCells {
			return fmt.Errorf("tasks times points is more than the limit of %d", mostOutcomeCells)
		}
		point.runs = make([]run, len(tasks))
		points[point.name()], s.points = index, append(s.points, point)
	}
	if s.points[index].runs[task].known {
		return fmt.Errorf("%s has a second row for the task %.80q", point.name(), row.Task)
	}
	s.points[index].runs[task] = run{true, row.Resolved.Value, row.Cost.Value, row.Requests.Value, row.Runs.Value}
	s.hasRequests = s.hasRequests || row.Requests.Given
	return nil
}

func (p *measuredPoint) name() string {
	if p.effort == model.NoLevel {
		return p.model
	}
	return p.model + ":" + p.effort.String()
}
