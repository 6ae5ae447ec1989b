package eval

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/testkit"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

const twoModels = `{"modelFilter": {"include": ["mid", "big"]}, "modelOverrides": {"acme/mid": {"intelligence": 50}}}`

// sessionsOf makes sessions whose turns all start cold, with a context that tells nothing.
func sessionsOf(count int, turn func(i int) (prompt string, requests int)) (sessions []*madeup.Session) {
	for n := range count {
		s := newSession(fmt.Sprint("s", n))
		s.Growth = 0
		for i := range 20 + n {
			s.Turn(turn(i))
			s.Now = s.Now.Add(time.Hour)
		}
		sessions = append(sessions, s)
	}
	return sessions
}

func tuned(t *testing.T, r *router.Router, below float64, sessions []*madeup.Session) *Tuning {
	t.Helper()
	best := policy(t, reportOn(t, r, utc, Extras{}, sessions...).Policies, "fixed:orbit/big:medium")
	return reportOn(t, r, utc, Extras{Tune: &TuneOptions{MinQuality: float64(best.Quality) - below}}, sessions...).Tuning
}

func TestTheTunerFindsAPlantedEscalation(t *testing.T) {
	// Only passing three requests tells a long turn from a short one.
	tuning := tuned(t, routertest.MadeUp(t, twoModels, `{"modeModels": {"ultra": "orbit/big:high"}}`), 4.2, sessionsOf(10, func(i int) (string, int) {
		if i%10 == 9 {
			return "go", 40
		}
		return "go", 3
	}))
	testkit.Equal(t, Proposed, tuning.Finding)
	testkit.Equal(t, &router.Escalation{AfterRequests: 3, Mode: frontier.High}, tuning.Rules.Escalation)
	testkit.Equal(t, "orbit/big:high", tuning.Rules.ModeModels[frontier.Ultra])
	testkit.Equal(t, Pays, tuning.HeldOut.Verdict())
}

func TestTheTunerFindsAPlantedSignal(t *testing.T) {
	// A long prompt announces a long turn, which escalation would notice too late.
	tuning := tuned(t, routertest.MadeUp(t, twoModels), 3, sessionsOf(10, func(i int) (string, int) {
		if i%10 == 9 {
			return strings.Repeat("x", 400), 40
		}
		return "go", 3
	}))
	testkit.Equal(t, Proposed, tuning.Finding)
	r := routertest.MadeUp(t, twoModels).WithRules(tuning.Rules)
	for length, want := range map[int]string{2: "acme/mid", 400: "orbit/big"} {
		decision, err := r.Decide(&router.Request{History: difficulty.History{Turn: difficulty.Turn{PromptLength: length}}})
		testkit.Check(t, err)
		testkit.Equal(t, want, decision.Key)
	}
	testkit.Equal(t, Pays, tuning.HeldOut.Verdict())
}

func TestWithNothingToGainNothingIsProposed(t *testing.T) {
	alike := sessionsOf(10, func(int) (string, int) { return "go", 1 })
	for want, test := range map[Finding]struct {
		least    float64
		sessions []*madeup.Session
	}{NothingToGain: {0, alike}, TooFewSessions: {0, alike[:FewestSessions-1]}, OutOfReach: {100, alike}} {
		tuning := reportOn(t, routertest.MadeUp(t), utc, Extras{Tune: &TuneOptions{MinQuality: test.least}}, test.sessions...).Tuning
		testkit.Equal(t, want, tuning.Finding)
		testkit.Equal(t, []Change{}, tuning.Changes)
	}
}

func TestAFoldsOwnResultsHaveNoSayInItsChoice(t *testing.T) {
	board := newScoreboard([]float64{1, 1, 1}, 2)
	board.results = [][]Spot{{{2, 80}, {2, 80}, {2, 80}}, {{0, 80}, {3, 80}, {2, 80}}}
	testkit.Equal(t, []int{0, 1, 1}, board.choices(80))
	testkit.Equal(t, Spot{7, 80}, board.heldOut(board.choices(80)))
}

func BenchmarkEval(b *testing.B) {
	dir, random := b.TempDir(), rand.New(rand.NewPCG(1, 1))
	for i := range 50 {
		s := newSession(fmt.Sprint(i))
		s.ToolOutput = strings.Repeat("made up\n", 800)
		testkit.Write(b, fmt.Sprintf("%s/%d.jsonl", dir, i), s.Work(random, 100).String())
	}
	for name, extras := range map[string]Extras{"plain": {}, "tune": {Tune: &TuneOptions{}}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				reportOnFolder(b, routertest.MadeUp(b), utc, extras, dir)
			}
		})
	}
}
