package tune

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"pi-auto/difficulty"
	"pi-auto/eval"
	"pi-auto/eval/stats"
	"pi-auto/hosts/pi/session"
	"pi-auto/internal/testkit"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
	"pi-auto/transcript"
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

func replayOf(t testing.TB, r *router.Router, sessions []*madeup.Session) (*eval.Replay, *eval.Report) {
	t.Helper()
	var transcripts []*transcript.Session
	for _, s := range sessions {
		file, err := new(session.Reader).Read("s", strings.NewReader(s.String()))
		testkit.Check(t, err)
		transcripts = append(transcripts, &file.Session)
	}
	replay, err := eval.NewReplay(transcripts, r, eval.Options{Zone: time.UTC, Slope: 1})
	testkit.Check(t, err)
	report, err := replay.Report(false)
	testkit.Check(t, err)
	return replay, report
}

func search(t testing.TB, r *router.Router, least float64, sessions []*madeup.Session) *Tuning {
	t.Helper()
	replay, report := replayOf(t, r, sessions)
	tuning, err := Search(replay, Options{MinQuality: least}, report.Router())
	testkit.Check(t, err)
	return tuning
}

func tuned(t *testing.T, r *router.Router, below float64, sessions []*madeup.Session) *Tuning {
	t.Helper()
	_, report := replayOf(t, r, sessions)
	best, _ := stats.Find(report.Policies, "fixed:orbit/big:medium")
	return search(t, r, float64(best.Quality)-below, sessions)
}

func newSession(name string) *madeup.Session {
	return madeup.NewSession(name, madeup.Morning, madeup.Pool()[2])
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
	testkit.Equal(t, stats.Pays, tuning.HeldOut.Verdict())
}

func TestWithNothingToGainNothingIsProposed(t *testing.T) {
	alike := sessionsOf(10, func(int) (string, int) { return "go", 1 })
	for want, test := range map[Finding]struct {
		least    float64
		sessions []*madeup.Session
	}{NothingToGain: {0, alike}, TooFewSessions: {0, alike[:FewestSessions-1]}, OutOfReach: {100, alike}} {
		tuning := search(t, routertest.MadeUp(t), test.least, test.sessions)
		testkit.Equal(t, want, tuning.Finding)
		testkit.Equal(t, []Change{}, tuning.Changes)
	}
}

func TestAFoldsOwnResultsHaveNoSayInItsChoice(t *testing.T) {
	board := newScoreboard([]float64{1, 1, 1}, 2)
	board.results = [][]stats.Spot{
		{{Cost: 2, Quality: 80}, {Cost: 2, Quality: 80}, {Cost: 2, Quality: 80}},
		{{Cost: 0, Quality: 80}, {Cost: 3, Quality: 80}, {Cost: 2, Quality: 80}},
	}
	testkit.Equal(t, []int{0, 1, 1}, board.choices(80))
	testkit.Equal(t, stats.Spot{Cost: 7, Quality: 80}, board.heldOut(board.choices(80)))
}

func BenchmarkSearch(b *testing.B) {
	var sessions []*madeup.Session
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 50 {
		sessions = append(sessions, newSession(fmt.Sprint(i)).Work(random, 100))
	}
	for b.Loop() {
		search(b, routertest.MadeUp(b), 0, sessions)
	}
}
