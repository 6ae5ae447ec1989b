package eval

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"pi-auto/router"
)

// An OutcomeReport compares policies on measured results. Quality is the
// percent of tasks resolved, and cost the mean for a task.
type OutcomeReport struct {
	Tasks    int      `json:"tasks"`
	Rows     int      `json:"rows"`
	LeftOut  int      `json:"leftOut"`
	Folds    int      `json:"folds"`
	Policies []Policy `json:"policies"`
	Verdict  Verdict  `json:"verdict"`
	Hull     Hull     `json:"hull"`
	Warnings []string `json:"warnings"`
}

// Report routes each task with a table that was built without it. Of the
// policy, modeModels is not used: it names models of another pool.
func (s *OutcomeSet) Report(policy router.Rules) (*OutcomeReport, error) {
	tasks := len(s.promptChars)
	report := &OutcomeReport{Tasks: tasks, Rows: s.rows, LeftOut: s.leftOut, Folds: min(mostFolds, tasks), Warnings: []string{}}
	if s.leftOut > 0 {
		report.Warnings = append(report.Warnings, fmt.Sprintf("left out %d of %d rows, which have no outcome or no cost", s.leftOut, s.rows))
	}
	policy.ModeModels = nil
	picks, escalated := make([]*measuredPoint, tasks), make([]run, tasks)
	order := rand.New(rand.NewPCG(3, 3)).Perm(tasks)
	for fold := range report.Folds {
		from, to := fold*tasks/report.Folds, (fold+1)*tasks/report.Folds
		trained, err := s.train(policy, slices.Concat(order[:from], order[to:]))
		if err != nil {
			return nil, err
		}
		for _, task := range order[from:to] {
			if picks[task], escalated[task], err = trained.route(task); err != nil {
				return nil, err
			}
		}
	}

	contenders := []contender{s.contender("router", func(task int) run { return picks[task].runs[task] })}
	if s.hasRequests {
		contenders = append(contenders, s.contender("escalation", func(task int) run { return escalated[task] }))
	}
	for i := range s.points {
		fixed := s.contender("fixed:"+s.points[i].name(), func(task int) run { return s.points[i].runs[task] })
		fixed.fixed = true
		contenders = append(contenders, fixed)
	}
	contenders = append(contenders, s.contender("random", expectedOf(picks)), s.contender("oracle", s.oracle))
	report.Policies, report.Hull = compare(contenders)
	first := slices.IndexFunc(report.Policies, func(policy Policy) bool { return policy.Fixed })
	slices.SortFunc(report.Policies[first:first+len(s.points)], func(a, b Policy) int {
		return cmp.Or(cmp.Compare(a.Quality, b.Quality), cmp.Compare(a.Name, b.Name))
	})
	report.Verdict = report.Policies[0].Verdict()
	return report, nil
}

// contender collects a policy's runs. A task for which it has none is left out of its means.
func (s *OutcomeSet) contender(name string, runOf func(task int) run) contender {
	tasks := len(s.promptChars)
	t := &tally{cost: make([]float64, tasks), quality: make([]float64, tasks), rated: make([]float64, tasks)}
	for task := range tasks {
		if result := runOf(task); result.known {
			t.cost[task], t.quality[task], t.rated[task] = result.cost, result.resolved, 1
		}
	}
	return contender{name: name, tally: t, meanCost: true}
}

// expectedOf returns the mean result, on a task, of all the picks: what shuffling them gives on average.
func expectedOf(picks []*measuredPoint) func(task int) run {
	var points []*measuredPoint
	counts := map[*measuredPoint]float64{}
	for _, pick := range picks {
		if counts[pick]++; counts[pick] == 1 {
			points = append(points, pick)
		}
	}
	return func(task int) run {
		var mean run
		total := 0.0
		for _, point := range points {
			if result, count := point.runs[task], counts[point]; result.known {
				mean.cost, mean.resolved, total = mean.cost+count*result.cost, mean.resolved+count*result.resolved, total+count
			}
		}
		return run{known: total > 0, cost: mean.cost / total, resolved: mean.resolved / total}
	}
}

// oracle returns the cheapest of the runs that did best on a task.
func (s *OutcomeSet) oracle(task int) (best run) {
	for i := range s.points {
		result := s.points[i].runs[task]
		if result.known && (!best.known || result.resolved > best.resolved || result.resolved == best.resolved && result.cost < best.cost) {
			best = result
		}
	}
	return best
}
