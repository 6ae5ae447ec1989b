package quota

import (
	"testing"
	"time"

	"pi-auto/internal/testkit"
)

func failing(model string, status int) Answer {
	return Answer{Model: model, Status: status, Error: "no"}
}

// turn hears the answers in order, and gives up if the last one is a failure.
func turn(m *Memory, at time.Time, answers ...Answer) {
	var trial Trial
	for _, answer := range answers {
		trial.Hear(m, settings, &answer, at)
		trial = trial.After(settings.FaultIn(&answer, at))
	}
	trial.End(m, settings, FallbacksSpent, at)
}

func TestWhatHappensNextDecidesTheBlame(t *testing.T) {
	for want, answers := range map[string][]Answer{
		"a/x 10m0s":                     {failing("a/x", 400), {Model: "b/y"}},
		"":                              {failing("a/x", 400), failing("b/y", 422), failing("a/z", 400)},
		"b 10m0s":                       {failing("a/x", 400), failing("b/y", 429), failing("a/z", 400)},
		"a/x 10m0s, b/y 10m0s":          {failing("a/x", 401), failing("b/y", 404)},
		"a 10m0s, a/x 10m0s, a/z 10m0s": {failing("a/x", 403), failing("a/z", 403), {Model: "b/y"}},
		"a/x 10m0s, a/z 10m0s":          {failing("a/x", 403), failing("a/z", 403), {Model: "a/w"}},
		"c/v 10m0s":                     {failing("c/v", 404), failing("a/x", 503), failing("b/y", 502), {Model: "b/y"}},
	} {
		var m Memory
		turn(&m, now, answers...)
		testkit.Equal(t, want, cooling(&m, now))
	}
}

func TestTwoMissingModelsDoNotCoolTheirProvider(t *testing.T) {
	var m Memory
	missing := func(model string) Answer { return Answer{Model: model, Status: 404, Error: "no such model"} }
	turn(&m, now, missing("a/x"), missing("a/z"), Answer{Model: "b/y"})
	testkit.Equal(t, "a/x 10m0s, a/z 10m0s", cooling(&m, now))
}

func TestSuspectsShareAFate(t *testing.T) {
	var m Memory
	turn(&m, now, failing("a/x", 400), failing("b/y", 400))
	testkit.Equal(t, []string{"a/x", "b/y"}, m.SuspectModels(now))
	cleared := m
	turn(&cleared, now, Answer{Model: "a/x"})
	testkit.Equal(t, Memory{}, cleared)
	turn(&m, now, failing("a/x", 400), Answer{Model: "c/z"})
	testkit.Equal(t, "a/x 10m0s, b/y 10m0s", cooling(&m, now))
}

func TestAWaitGrowsToADayUntilTheModelAnswers(t *testing.T) {
	var m Memory
	var waits []time.Duration
	at, refusal := now, failing("a/x", 404)
	for range 7 {
		m.Report(settings, &refusal, at)
		m.Report(settings, &refusal, at)
		until := m.Cooldowns.Active(at)[0].Until
		waits, at = append(waits, until.Sub(at)/time.Minute), until
	}
	testkit.Equal(t, []time.Duration{10, 30, 90, 270, 810, 1440, 1440}, waits)
	m.Report(settings, &Answer{Model: "a/x"}, at)
	m.Report(settings, &refusal, at)
	testkit.Equal(t, "a/x 10m0s", cooling(&m, at))
}

func TestAnAnswerDisprovesAGuessButNotAStatedWait(t *testing.T) {
	var m Memory
	turn(&m, now, failing("a/x", 429), Answer{Model: "b/x", Status: 429, Headers: headers{"retry-after": "120"}})
	later := now.Add(time.Minute)
	m.Report(settings, &Answer{Model: "a/y", SentAt: now.UnixMilli() - 500}, later)
	testkit.Equal(t, "a 9m0s, b 1m0s", cooling(&m, later))
	m.Report(settings, &Answer{Model: "a/y"}, later)
	m.Report(settings, &Answer{Model: "b/y"}, later)
	testkit.Equal(t, "a/x 9m0s, b 1m0s", cooling(&m, later))
}

func TestOnlyAnOutageCountsAgainstAModelPickedByHand(t *testing.T) {
	var m Memory
	Trial{
		{Model: "a/x", Failure: Refused, target: "a/x"},
		{Model: "b/y", Failure: Overload, target: "b/y"},
	}.End(
		&m,
		settings,
		HandPicked,
		now,
	)
	testkit.Equal(t, "b/y 10m0s", cooling(&m, now))
}

func TestABadRequestThatQuotesALimitCoolsNoProvider(t *testing.T) {
	for text, want := range map[string]string{
		"bad result: 'insufficient funds'": "", "insufficient funds": "a/x 10m0s, a/z 10m0s",
	} {
		var m Memory
		turn(&m, now, Answer{Model: "a/x", Status: 400, Error: text}, Answer{Model: "a/z", Status: 400, Error: text})
		testkit.Equal(t, want, cooling(&m, now))
	}
}
