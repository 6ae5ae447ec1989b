package outcomes

import (
	"slices"

	"pi-auto/eval/stats"
	"pi-auto/router"
	"pi-auto/transcript"
)

// A User is the simulated person who asks for a retry. No set records when a real one would.
type User struct {
	// Notice is the share of failures that they try again, and FalseAlarm the share of successes.
	Notice     float64 `json:"notice"`
	FalseAlarm float64 `json:"falseAlarm"`
}

// UsualUser is the default.
var UsualUser = User{Notice: 0.7, FalseAlarm: 0.1}

// A Retrying says how the policy "retry" was simulated.
type Retrying struct {
	User
	// Simulated is always true. It labels the figures for a program that reads them.
	Simulated bool `json:"simulated"`
	// Rivals is empty unless the set has repeated runs. It then holds "retry" and each fixed point that may run
	// a second time ("twice:…"), with overpay measured against the fixed points, with or without that second run.
	Rivals []stats.Policy `json:"rivals"`
}

// afterRetry returns the expected result when the user may turn first down. The second try then replaces it,
// even where the first was right. Its chance, in percent, may depend on how the first went.
func (u User) afterRetry(first run, secondCost, afterFailure, afterSuccess float64) run {
	solved := first.resolved / 100
	noticed, doubted := (1-solved)*u.Notice, solved*u.FalseAlarm
	first.cost += (noticed + doubted) * secondCost
	first.resolved = 100*(solved-doubted) + noticed*afterFailure + doubted*afterSuccess
	return first
}

// retry returns a task's result when the router's retry follows its pick. The router is told only which point
// was turned down, as a live one is.
func (t *trained) retry(task int, user User) run {
	request, decision, err := t.start(task)
	if err != nil {
		return run{}
	}
	first := t.measured(decision.Point).runs[task]
	request.Rejected = []transcript.Try{{Model: decision.Key, Level: decision.Level}}
	second := t.secondRun(&request, task)
	if !first.known || !second.known {
		return first
	}
	return user.afterRetry(first, second.cost, second.resolved, second.resolved)
}

// secondRun is unknown where nothing is left to try, or the set has no such run.
func (t *trained) secondRun(request *router.Request, task int) run {
	decision, err := t.router.Decide(request)
	if err != nil || t.measured(decision.Point) == nil {
		return run{}
	}
	if request.Rejected[0].Model == decision.Key && decision.Effort != decision.Level {
		return run{}
	}
	return t.measured(decision.Point).runs[task]
}

// twice returns the result of a point that may run again. The second run is one of its other recorded runs.
func (u User) twice(first run) run {
	if first.repeats < 2 {
		return first
	}
	solved, others := first.resolved*first.repeats, first.repeats-1
	return u.afterRetry(first, first.cost, min(100, solved/others), max(0, (solved-100)/others))
}

// rivals compares the retry policy with fixed points that get a second run too.
func (s *Set) rivals(retry stats.Contender, fixed []stats.Contender, user User) []stats.Policy {
	contenders := []stats.Contender{retry}
	for _, point := range s.points {
		if slices.ContainsFunc(point.runs, func(r run) bool { return r.repeats >= 2 }) {
			rival := s.contender("twice:"+point.name(), func(task int) run { return user.twice(point.runs[task]) })
			rival.Fixed = true
			contenders = append(contenders, rival)
		}
	}
	if len(contenders) == 1 {
		return []stats.Policy{}
	}
	policies, _ := stats.Compare(slices.Concat(contenders, fixed))
	slices.SortFunc(policies[1:len(contenders)], byQuality)
	return policies[:len(contenders)]
}
