package classifier

import (
	"strings"
	"testing"

	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/testkit"
)

var replies = map[string]*Grade{
	"<think>maybe mode=low</think>\nmode=high profile=coder score=0.6": {frontier.High, Coder, 0.6},
	"mode=low?</think>Mode: **Ultra**":                                 {frontier.Ultra, Balanced, 0.87},
	`{"mode": "medium", "profile": "poet", "score": 7}`:                {frontier.Medium, Balanced, 0.52},
	"<think>mode=high":  nil,
	"mode=hard":         nil,
	"mode=<low|medium>": nil,
	"":                  nil,
}

func TestParse(t *testing.T) {
	for reply, want := range replies {
		var got *Grade
		if verdict, ok := Parse(reply); ok {
			got = &verdict
		}
		testkit.Equal(t, want, got)
	}
}

func FuzzAScoreStaysInItsMode(f *testing.F) {
	for reply := range replies {
		f.Add(reply)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		if v, _ := Parse(reply); !(v.Score >= difficulty.Cutoffs[v.Mode] && v.Score <= difficulty.Cutoffs[v.Mode+1]) {
			t.Errorf("%+v", v)
		}
	})
}

func TestAHugePromptIsCutToItsEnds(t *testing.T) {
	question := Question("start"+strings.Repeat("é", 1_000_000)+"end<skill>rules</skill>", 10, false)
	testkit.Equal(
		t,
		true,
		len(question) < 10_000 && strings.Contains(question, "\nstart") && strings.HasSuffix(question, "éend"),
	)
}

func TestTheBreakerRestsAfterFailuresInARow(t *testing.T) {
	var breaker Breaker
	var asked []bool
	for _, succeeds := range []bool{false, true, false, false, true, true, true} {
		var open bool
		if breaker, open = breaker.NextTurn(); open {
			breaker = breaker.After(succeeds, Settings{FailureThreshold: 2, CooldownTurns: 2})
		}
		asked = append(asked, open)
	}
	testkit.Equal(t, []bool{true, true, true, true, false, false, true}, asked)
}
