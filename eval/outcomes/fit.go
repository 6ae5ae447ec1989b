package outcomes

import (
	"errors"
	"math"
	"time"

	"pi-auto/datasets"
	"pi-auto/difficulty"
	"pi-auto/eval/stats"
	"pi-auto/model"
	"pi-auto/router"
)

// The request counts after which a restart is tried.
var restartAfter = []int{10, 20, 30, 40, 60, 80, 120, 160}

// Every pair of points is tried on every task, so a long frontier is thinned.
const mostRestartPoints = 30

// A trained router knows only some of a set's tasks.
type trained struct {
	set    *Set
	router *router.Router
	points map[datasets.Row]*measuredPoint
	fitted restart
}

// A restart runs first, and gives up for second after some requests.
type restart struct {
	first, second *measuredPoint
	after         int
}

func (r restart) on(task int) run {
	first, second := r.first.runs[task], r.second.runs[task]
	if !first.known || r.first == r.second || first.requests <= float64(r.after) {
		return first
	}
	second.cost += first.cost * float64(r.after) / first.requests
	return second
}

func meanOver(tasks []int, runOf func(task int) run) (mean stats.Spot, known bool) {
	count := 0.0
	for _, task := range tasks {
		if result := runOf(task); result.known {
			mean.Cost, mean.Quality, count = mean.Cost+result.cost, mean.Quality+result.resolved, count+1
		}
	}
	return stats.Spot{Cost: mean.Cost / count, Quality: mean.Quality / count}, count > 0
}

// train builds a table, a pool and a router from the results on some tasks.
func (s *Set) train(rules router.Rules, tasks []int) (*trained, error) {
	t := &trained{set: s, points: map[datasets.Row]*measuredPoint{}}
	var rows []datasets.Row
	var pool []model.Model
	for i := range s.points {
		point := &s.points[i]
		if mean, known := meanOver(tasks, func(task int) run { return point.runs[task] }); known {
			row := datasets.Row{Model: point.model, Effort: point.effort}
			t.points[row] = point
			// In a table a cost of zero means unknown.
			row.Quality, row.CostPerTask = mean.Quality, max(mean.Cost, 1e-12)
			rows = append(rows, row)
			pool = append(pool, model.Model{
				Provider: "measured", ID: point.model, Reasoning: true, ContextWindow: math.MaxInt32,
				ThinkingLevelMap: model.LevelMap{XHigh: model.Mapped, Max: model.Mapped},
			})
		}
	}
	if len(rows) == 0 {
		return nil, errors.New("too few tasks have results to cross-validate")
	}
	edition := datasets.SourceNamed("ramp").NewEdition("measured", "", rows)
	config := router.DefaultConfig()
	config.Rules, config.CapabilitySource = rules, edition.Name
	var err error
	if t.router, err = router.New(config, pool, datasets.Library{Imported: []*datasets.Edition{edition}}); err != nil {
		return nil, err
	}
	if s.hasRequests && rules.Escalation == nil {
		err = t.fitRestart(tasks)
	}
	return t, err
}

func (t *trained) measured(point *router.Point) *measuredPoint {
	return t.points[datasets.Row{Model: point.Canonical, Effort: point.Effort}]
}

func (t *trained) start(task int) (router.Request, router.Decision, error) {
	var request router.Request
	chars := t.set.promptChars[task]
	request.History.AddPrompt(difficulty.Content{Chars: chars}, chars)
	decision, err := t.router.Decide(&request)
	return request, decision, err
}

// route returns the router's pick for a task, and the task's result with escalation:
// the config's own if it has one, else the fitted one.
func (t *trained) route(task int) (pick *measuredPoint, escalated run, err error) {
	request, decision, err := t.start(task)
	if err != nil {
		return nil, run{}, err
	}
	pick = t.measured(decision.Point)
	rule := t.fitted
	if step := t.router.Config.Escalation; step != nil {
		request.Reason, request.State, request.History.Turn.Requests = router.Continuation, decision.State, step.AfterRequests
		if decision, err = t.router.Decide(&request); err != nil {
			return nil, run{}, err
		}
		rule = restart{pick, t.measured(decision.Point), step.AfterRequests}
	}
	if rule.first == nil {
		return pick, pick.runs[task], nil
	}
	return pick, rule.on(task), nil
}

// fitRestart finds the cheapest restart between two frontier points that does as well as the router.
func (t *trained) fitRestart(tasks []int) (err error) {
	routed, _ := meanOver(tasks, func(task int) run {
		_, decision, failure := t.start(task)
		if failure != nil {
			err = failure
			return run{}
		}
		return t.measured(decision.Point).runs[task]
	})
	front, cheapest := spread(t.router.Frontier(time.Time{}), mostRestartPoints), math.Inf(1)
	for i, first := range front {
		for _, second := range front[i+1:] {
			for _, after := range restartAfter {
				rule := restart{t.measured(first), t.measured(second), after}
				mean, known := meanOver(tasks, rule.on)
				asGood := known && mean.Quality >= routed.Quality-stats.Rounding
				if asGood && mean.Cost < cheapest {
					t.fitted, cheapest = rule, mean.Cost
				}
			}
		}
	}
	return err
}

// spread returns at most count of the items, evenly spaced from the first to the last.
func spread[T any](items []T, count int) []T {
	if len(items) <= count {
		return items
	}
	chosen := make([]T, count)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/(count-1)]
	}
	return chosen
}
