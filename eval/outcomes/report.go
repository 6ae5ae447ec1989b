// Package outcomes judges routing by measured passes and failures, in place of a replay's estimate.
//
// A Set holds the result and the cost of some points on the same tasks. The router is given a table that was
// built from other tasks than the one in hand, picks a point, and is credited with what that point really did.
package outcomes

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"pi-auto/eval/stats"
	"pi-auto/router"
)

const mostFolds = 10

// A Report compares policies on measured results. Quality is the
// percent of tasks resolved, and cost the mean for a task.
type Report struct {
	Tasks    int            `json:"tasks"`
	Rows     int            `json:"rows"`
	LeftOut  int            `json:"leftOut"`
	Folds    int            `json:"folds"`
	Policies []stats.Policy `json:"policies"`
	Verdict  stats.Verdict  `json:"verdict"`
	Hull     stats.Hull     `json:"hull"`
	Warnings []string       `json:"warnings"`
}

// Report routes each task with a table that was built without it. Of the
// rules, modeModels is not used: it names models of another pool.
func (s *Set) Report(rules router.Rules) (*Report, error) {
	tasks := len(s.promptChars)
	report := &Report{Tasks: tasks, Rows: s.rows, LeftOut: s.leftOut, Folds: min(mostFolds, tasks), Warnings: []string{}}
	if s.leftOut > 0 {
		report.Warnings = append(
			report.Warnings,
			fmt.Sprintf("left out %d of %d rows, which have no outcome or no cost", s.leftOut, s.rows),
		)
	}
	rules.ModeModels = nil
	picks, escalated := make([]*measuredPoint, tasks), make([]run, tasks)
	order := rand.New(rand.NewPCG(3, 3)).Perm(tasks)
	for fold := range report.Folds {
		from, to := fold*tasks/report.Folds, (fold+1)*tasks/report.Folds
		trained, err := s.train(rules, slices.Concat(order[:from], order[to:]))
		if err != nil {
			return nil, err
		}
		for _, task := range order[from:to] {
			if picks[task], escalated[task], err = trained.route(task); err != nil {
				return nil, err
			}
		}
	}

	contenders := []stats.Contender{s.contender("router", func(task int) run { return picks[task].runs[task] })}
	if s.hasRequests {
		contenders = append(contenders, s.contender("escalation", func(task int) run { return escalated[task] }))
	}
	for i := range s.points {
		fixed := s.contender("fixed:"+s.points[i].name(), func(task int) run { return s.points[i].runs[task] })
		fixed.Fixed = true
		contenders = append(contenders, fixed)
	}
	contenders = append(contenders, s.contender("random", expectedOf(picks)), s.contender("oracle", s.oracle))
	report.Policies, report.Hull = stats.Compare(contenders)
	first := slices.IndexFunc(report.Policies, func(policy stats.Policy) bool { return policy.Fixed })
	slices.SortFunc(report.Policies[first:first+len(s.points)], func(a, b stats.Policy) int {
		return cmp.Or(cmp.Compare(a.Quality, b.Quality), cmp.Compare(a.Name, b.Name))
	})
	report.Verdict = report.Policies[0].Verdict()
	return report, nil
}

// contender collects a policy's runs. A task for which it has none is left out of its means.
func (s *Set) contender(name string, runOf func(task int) run) stats.Contender {
	tasks := len(s.promptChars)
	t := stats.NewTally(tasks)
	for task := range tasks {
		if result := runOf(task); result.known {
			t.Cost[task], t.Quality[task], t.Rated[task] = result.cost, result.resolved, 1
		}
	}
	return stats.Contender{Name: name, Tally: t, MeanCost: true}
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
func (s *Set) oracle(task int) (best run) {
	for i := range s.points {
		result := s.points[i].runs[task]
		if result.known &&
			(!best.known || result.resolved > best.resolved || result.resolved == best.resolved && result.cost < best.cost) {
			best = result
		}
	}
	return best
}
