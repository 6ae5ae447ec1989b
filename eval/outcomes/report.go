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

// In a small set the luck of one division into folds moves overpay by a tenth, so the results are averaged
// over several: enough to route about routedTasks tasks in all.
const (
	mostShuffles = 10
	routedTasks  = 2000
)

// A Report compares policies on measured results. Quality is the
// percent of tasks resolved, and cost the mean for a task.
type Report struct {
	Tasks    int            `json:"tasks"`
	Rows     int            `json:"rows"`
	LeftOut  int            `json:"leftOut"`
	Folds    int            `json:"folds"`
	Shuffles int            `json:"shuffles"`
	Policies []stats.Policy `json:"policies"`
	Retry    Retrying       `json:"retry"`
	Verdict  stats.Verdict  `json:"verdict"`
	Hull     stats.Hull     `json:"hull"`
	Warnings []string       `json:"warnings"`
}

// Report routes each task with a table that was built without it. Of the
// rules, modeModels is not used: it names models of another pool.
func (s *Set) Report(rules router.Rules, user User) (*Report, error) {
	tasks := len(s.promptChars)
	report := &Report{Tasks: tasks, Rows: s.rows, LeftOut: s.leftOut, Folds: min(mostFolds, tasks), Warnings: []string{}}
	if s.leftOut > 0 {
		warning := fmt.Sprintf("left out %d of %d rows, which have no outcome or no cost", s.leftOut, s.rows)
		report.Warnings = append(report.Warnings, warning)
	}
	rules.ModeModels = nil
	report.Shuffles = min(max(routedTasks/tasks, 1), mostShuffles)
	tried, err := s.crossValidate(rules, user, report.Folds, report.Shuffles)
	if err != nil {
		return nil, err
	}

	contenders := []stats.Contender{s.contender("router", meanOf(tried.routed))}
	retry := s.contender("retry", meanOf(tried.retried))
	if contenders = append(contenders, retry); s.hasRequests {
		contenders = append(contenders, s.contender("escalation", meanOf(tried.escalated)))
	}
	fixed, first := s.fixedContenders(), len(contenders)
	contenders = append(contenders, fixed...)
	contenders = append(contenders, s.contender("random", expectedOf(tried.picks)), s.contender("oracle", s.oracle))

	report.Policies, report.Hull = stats.Compare(contenders)
	slices.SortFunc(report.Policies[first:first+len(fixed)], byQuality)
	report.Verdict = report.Policies[0].Verdict()
	report.Retry = Retrying{User: user, Simulated: true, Rivals: s.rivals(retry, fixed, user)}
	return report, nil
}

func byQuality(a, b stats.Policy) int {
	return cmp.Or(cmp.Compare(a.Quality, b.Quality), cmp.Compare(a.Name, b.Name))
}

// trials holds what the router did. Each task has one run for each shuffle.
type trials struct {
	picks                      []*measuredPoint
	routed, retried, escalated [][]run
}

func (s *Set) crossValidate(rules router.Rules, user User, folds, shuffles int) (*trials, error) {
	tasks := len(s.promptChars)
	t := &trials{routed: make([][]run, tasks), retried: make([][]run, tasks), escalated: make([][]run, tasks)}
	random := rand.New(rand.NewPCG(3, 3))
	for range shuffles {
		order := random.Perm(tasks)
		for fold := range folds {
			from, to := fold*tasks/folds, (fold+1)*tasks/folds
			trained, err := s.train(rules, slices.Concat(order[:from], order[to:]))
			if err != nil {
				return nil, err
			}
			for _, task := range order[from:to] {
				pick, escalated, err := trained.route(task)
				if err != nil {
					return nil, err
				}
				t.picks = append(t.picks, pick)
				t.routed[task] = append(t.routed[task], pick.runs[task])
				t.retried[task] = append(t.retried[task], trained.retry(task, user))
				t.escalated[task] = append(t.escalated[task], escalated)
			}
		}
	}
	return t, nil
}

// meanOf averages each task's known runs.
func meanOf(runs [][]run) func(task int) run {
	return func(task int) run {
		var sum run
		count := 0.0
		for _, result := range runs[task] {
			if result.known {
				sum.cost, sum.resolved, count = sum.cost+result.cost, sum.resolved+result.resolved, count+1
			}
		}
		return run{known: count > 0, cost: sum.cost / count, resolved: sum.resolved / count}
	}
}

func (s *Set) fixedContenders() []stats.Contender {
	fixed := make([]stats.Contender, len(s.points))
	for i, point := range s.points {
		fixed[i] = s.contender("fixed:"+point.name(), func(task int) run { return point.runs[task] })
		fixed[i].Fixed = true
	}
	return fixed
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
		better := result.resolved > best.resolved || result.resolved == best.resolved && result.cost < best.cost
		if result.known && (!best.known || better) {
			best = result
		}
	}
	return best
}
