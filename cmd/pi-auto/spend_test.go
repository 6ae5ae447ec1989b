package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/clipperhouse/displaywidth"

	"pi-auto/costs"
	"pi-auto/eval"
	"pi-auto/internal/testkit"
	"pi-auto/spend"
	"pi-auto/test/madeup"
)

func (s *sandbox) decode(into any, args ...string) {
	s.t.Helper()
	testkit.Check(s.t, json.Unmarshal([]byte(s.succeed(append(args, "--json")...)), into))
}

func (s *sandbox) spent(args ...string) spend.Sum {
	s.t.Helper()
	var report spend.Report
	s.decode(&report, append([]string{"spend"}, args...)...)
	return report.Totals
}

// agreeOn returns the bill, to the cent, that spend and eval must both find.
func (s *sandbox) agreeOn(paths ...string) string {
	s.t.Helper()
	var replay eval.Totals
	s.decode(&replay, append([]string{"eval"}, paths...)...)
	bill := fmt.Sprintf("%.2f", replay.Recorded.Cost+replay.Recorded.Other)
	testkit.Equal(s.t, bill, fmt.Sprintf("%.2f", s.spent(paths...).Cost))
	return bill
}

func TestGoldenSpend(t *testing.T) {
	s := newSandbox(t, "plans.json")
	s.write(s.config, `{"plans": {"orbit": true, "openai": false}}`)
	small := s.writeSessions(short, long)
	s.showsBoth("spend", "spend", "sessions", small)
	s.shows("spend-kinds.csv", "spend", "sessions", small, "--by=kind", "--csv")
	s.shows("spend-models.txt", "spend", "sessions", small, "--by=model", "--since=2026-12-02", "--until=2026-12-03")

	// Six sessions, each of 42 requests at $0.10 and a compaction at $0.25. Two requests in each write the cache.
	got := s.spent(small)
	testkit.Near(t, 6*(42*0.10+0.25), got.Plan)
	want := spend.Sum{
		Requests: 6 * 43, Output: 6 * 42 * 1_100, CacheRead: 6 * 40 * 10_000, CacheWrite: 6 * 2 * 10_000,
		Cost: got.Plan, Plan: got.Plan,
	}
	testkit.Equal(t, want, got)
}

func TestSpendAgreesWithEvalAtTheUsersOwnPrices(t *testing.T) {
	// The config takes a tenth off orbit/top from 9:00 to 10:00, which covers the first 7 requests of each session.
	s := newSandbox(t, "by-signals.json")
	testkit.Equal(t, "26.28", s.agreeOn(s.writeSessions(short, long)))
}

func TestSpendAgreesWithEvalOnTheRecordedCorpus(t *testing.T) {
	dir := os.Getenv("PI_AUTO_CORPUS")
	if dir == "" {
		t.Skip("set PI_AUTO_CORPUS to the folder of the recorded sessions")
	}
	testkit.Equal(t, "459.30", newSandbox(t, "by-signals.json").agreeOn(dir))
}

func TestSpendFitsATerminalWhateverTheNames(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	for _, letter := range []string{"x", "語", "\x1b"} {
		for _, length := range []int{1, 6, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 40, 300} {
			m := madeup.Model("p", strings.Repeat(letter, length)+"-end", 10, 50, 0)
			usage := costs.Usage{Input: 999e6, Output: 999e6, CacheRead: 999e6, CacheWrite: 999e6}
			s.write("wide.jsonl", madeup.NewSession("s", madeup.Morning, m).Say("user", "go").Reply(usage).String())
			shown := s.succeed("spend", "wide.jsonl", "--by=model")
			testkit.Mentions(t, shown, "-end")
			for line := range strings.SplitSeq(shown, "\n") {
				if displaywidth.String(line) > 80 {
					t.Errorf("too wide: %s", line)
				}
			}
		}
	}
}
