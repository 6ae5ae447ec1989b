package eval

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pi-auto/costs"
	"pi-auto/eval/stats"
	"pi-auto/frontier"
	"pi-auto/hosts/pi/session"
	"pi-auto/internal/testkit"
	"pi-auto/router"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

var utc = Options{Zone: time.UTC, Slope: 1}

func newSession(name string) *madeup.Session {
	return madeup.NewSession(name, madeup.Morning, madeup.Pool()[2])
}

func reportOn(t *testing.T, r *router.Router, options Options, sessions ...*madeup.Session) *Report {
	t.Helper()
	dir := t.TempDir()
	for i, s := range sessions {
		testkit.Write(t, filepath.Join(dir, fmt.Sprintf("%03d.jsonl", i)), s.String())
	}
	return reportOnFolder(t, r, options, dir)
}

func reportOnFolder(t testing.TB, r *router.Router, options Options, dir string) *Report {
	t.Helper()
	corpus, err := session.ReadAll([]string{dir})
	testkit.Check(t, err)
	replay, err := NewReplay(corpus.Sessions, r, options)
	testkit.Check(t, err)
	report, err := replay.Report(false)
	testkit.Check(t, err)
	return report
}

func policy(t *testing.T, policies []stats.Policy, name string) stats.Policy {
	t.Helper()
	found, ok := stats.Find(policies, name)
	if !ok {
		t.Fatalf("no policy %s in %v", name, policies)
	}
	return found
}

func TestCostAndQualityByHand(t *testing.T) {
	s := newSession("s").Say("user", "go").Reply(costs.Cached(10_000, 0, 100)).
		Reply(costs.Cached(12_000, 5_000, 100)) // half of the expected hit
	s.Now = s.Now.Add(time.Hour)
	s.Reply(costs.Cached(12_000, 0, 100))
	report := reportOn(t, routertest.MadeUp(t, `{"modelOverrides": {"mid": {"costCoef": 0.5}}}`), utc, s)
	mid := policy(t, report.Policies, "fixed:acme/mid:medium")
	testkit.Near(t, 0.5*(29_000*1.25+5_000*0.1+300*4)/1e6, float64(mid.Cost))
	testkit.Near(t, 100/(1+0.22/0.78*3/35), float64(mid.Quality))
	testkit.Near(t, report.Recorded.Cost, float64(policy(t, report.Policies, "as-recorded").Cost))
}

func TestAForksCopiesCountOnceAndAbandonedBranchesCount(t *testing.T) {
	original := newSession("s").Turn("one", 2)
	branch := original.Leaf
	original.Turn("abandoned", 1).Leaf = branch
	fork := newSession("s").Turn("one", 2)
	fork.Now = fork.Now.Add(time.Hour)
	report := reportOn(t, routertest.MadeUp(t), utc, original.Turn("kept", 1), fork.Turn("other", 3))
	testkit.Equal(t, []int{2, 4, 7}, []int{report.Sessions, report.Turns, report.Requests})
}

func TestAPlaceholderPriceIsUnpriced(t *testing.T) {
	s := newSession("s").Turn("one", 1)
	paid := s.Model.Cost.Request(costs.Cached(4_000, 0, 400))
	s.Model = madeup.Model("openrouter", "auto", -1e6, -1e6, 0)
	report := reportOn(t, routertest.MadeUp(t), utc, s.Turn("two", 1))
	testkit.Equal(t, Recorded{Cost: paid, Listed: paid, Repriced: paid, Unpriced: 1}, report.Recorded)
}

func TestHindsightIsNoDearerThanTheRouterAtItsQuality(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	report := reportOn(t, routertest.MadeUp(t), utc, newSession("a").Work(random, 300), newSession("b").Work(random, 300))
	routed, limit := policy(t, report.Policies, "router"), policy(t, report.Policies, "hindsight")
	if limit.Quality < routed.Quality || limit.Cost >= routed.Cost {
		t.Errorf("hindsight is %+v, and the router %+v", limit, routed)
	}
}

// Whatever follows a request, and whatever that request itself turns out to use, its route is the same.
func TestADecisionCannotSeeTheFuture(t *testing.T) {
	r := routertest.MadeUp(t)
	testkit.Property(t, func(t *rapid.T) {
		rules := r.Config.Rules
		rules.Escalation = &router.Escalation{AfterRequests: rapid.IntRange(1, 24).Draw(t, "after"), Mode: frontier.High}
		rules.ContextCap = &router.ContextCap{AboveTokens: 1000 * rapid.IntRange(1, 250).Draw(t, "cap")}
		rules.FollowUp = rapid.Bool().Draw(t, "followUp")
		rules.Weights.LastUserLen = rapid.Float64Range(0, 2).Draw(t, "weight")
		tried := r.WithRules(rules)
		seed, past := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 60).Draw(t, "past")
		picksWith := func(future func(*madeup.Session)) string {
			s := newSession("s").Work(rand.New(rand.NewPCG(seed, 1)), past)
			future(s)
			file, err := new(session.Reader).Read("s", s)
			var picks []string
			var d decider
			d.start(tried, time.UTC, file.Replies, nil)
			for i := 0; i <= past && err == nil; i++ {
				err = d.upTo(i, nil)
				picks = append(picks, d.decision.String())
			}
			if err != nil {
				t.Fatal(err)
			}
			return fmt.Sprint(picks[:past+1])
		}
		short := picksWith(func(s *madeup.Session) { s.Reply(costs.Usage{Input: 1}) })
		long := picksWith(func(s *madeup.Session) {
			for range 40 {
				s.Reply(costs.Usage{Input: 900_000, Output: 50_000})
			}
			s.Turn("and more", 3)
		})
		if short != long {
			t.Fatalf("%s\n%s", short, long)
		}
	})
}
