package tune

import (
	"fmt"
	"math/rand/v2"
	"slices"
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

// sessionsOf makes ten sessions whose turns all start cold, with a context that tells nothing.
func sessionsOf(turn func(i int) (prompt string, requests int)) (sessions []*madeup.Session) {
	for n := range 10 {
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
	tuning, err := Search(replay, Options{MinQuality: least}, report.Cautious)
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
	tuning := tuned(t, routertest.MadeUp(t, twoModels), 3, sessionsOf(func(i int) (string, int) {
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
	alike := sessionsOf(func(int) (string, int) { return "go", 1 })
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
	steady := candidate{steady: true}
	board := &scoreboard{folds: newFolds([]float64{1, 1, 1}), candidates: []candidate{steady, steady}, results: []result{
		{{Cost: 2, Quality: 80}, {Cost: 2, Quality: 80}, {Cost: 2, Quality: 80}},
		{{Cost: 0, Quality: 80}, {Cost: 3, Quality: 80}, {Cost: 2, Quality: 80}},
	}}
	board.fixed = board.results[:1]
	chosen := board.choices(goal{leastQuality: 80})
	testkit.Equal(t, []int{0, 1, 1}, chosen)
	testkit.Equal(t, stats.Spot{Cost: 7, Quality: 80}, board.heldOut(chosen))
}

func TestAConfigThatChangesModelMustBeatEveryMixOfFixedOnes(t *testing.T) {
	each := func(cost, quality float64) result { return slices.Repeat(result{{Cost: cost, Quality: quality}}, 4) }
	weak, strong := each(1, 70), each(3, 90)
	for name, test := range map[string]struct {
		result
		want int
	}{
		"everywhere":     {each(1.9, 80), 2},
		"by a hair":      {each(1.99, 80), 1},
		"in one session": {append(each(2, 80)[1:], stats.Spot{Cost: 0.5, Quality: 80}), 1},
	} {
		board := &scoreboard{
			folds: newFolds([]float64{1, 1, 1, 1}), candidates: []candidate{{}, {steady: true}, {}},
			results: []result{weak, strong, test.result}, fixed: []result{weak, strong},
		}
		if chosen, _ := board.choose(goal{leastQuality: 80}, noFold); chosen != test.want {
			t.Errorf("for a gain %s, candidate %d is chosen", name, chosen)
		}
	}
}

func TestMaxCostBuysTheBestQualityThatThirtyDaysAllow(t *testing.T) {
	sessions := sessionsOf(func(int) (string, int) { return "go", 10 })
	replay, report := replayOf(t, routertest.MadeUp(t), sessions)
	// The longest session has 29 turns, an hour apart.
	if days := replay.Days(); days < 28.0/24 || days > 29.0/24 {
		t.Fatalf("the sessions stand for %v days", days)
	}
	monthly := func(name string) float64 {
		fixed, _ := stats.Find(report.Policies, name)
		return float64(fixed.Cost) / replay.Days() * Month
	}
	for maxCost, want := range map[float64]string{
		1.01 * monthly("fixed:orbit/big:medium"): "orbit/big",
		0.99 * monthly("fixed:orbit/big:medium"): "acme/mid",
	} {
		tuning, err := Search(replay, Options{MaxCost: maxCost}, report.Cautious)
		testkit.Check(t, err)
		testkit.Equal(t, Proposed, tuning.Finding)
		decision, err := replay.Router().WithRules(tuning.Rules).Decide(&router.Request{})
		testkit.Check(t, err)
		testkit.Equal(t, want, decision.Key)
	}
	tuning, err := Search(replay, Options{MaxCost: 0.01}, report.Cautious)
	testkit.Check(t, err)
	testkit.Equal(t, OutOfReach, tuning.Finding)
}

func TestAProposalNamesNoModelAndShowsWhatItRemoves(t *testing.T) {
	r := routertest.MadeUp(t, `{"modeModels": {"low": "orbit/top", "ultra": "orbit/big"},
		"escalation": {"afterRequests": 2, "mode": "ultra"}, "contextCap": {"aboveTokens": 900000, "mode": "low"}}`)
	written := map[string]any{}
	for _, change := range search(t, r, 80, sessionsOf(func(int) (string, int) { return "go", 10 })).Changes {
		written[change.Key] = change.To
	}
	testkit.Equal(t, []any{false, false}, []any{written["escalation"], written["contextCap"]})
	// Only a pin reaches ultra now, so the replay has nothing to say against the user's choice for it.
	testkit.Equal[any](t, modeValues[string]{Ultra: new("orbit/big")}, written["modeModels"])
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
