package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pi-auto/costs"
	"pi-auto/eval"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
)

// writeHomes gives each agent a session in its own folder, at list prices of $0.31 for Pi, $1.05 for Claude Code and
// $0.53 for Codex, which is on a plan.
func (s *sandbox) writeHomes() {
	usage := costs.Usage{Input: 100_000, Output: 1_000}
	pi := madeup.NewSession("p", madeup.Morning, madeup.Pool()[2]).Say("user", "go")
	s.write("agent/sessions/p.jsonl", pi.Reply(costs.Usage{Input: 100_000, Output: 800}).String())
	claude := madeup.NewClaude("c", madeup.Morning).Say("go").Reply("a", usage)
	s.write(".claude/projects/made-up/c.jsonl", claude.String())
	run := claude.Subagent("k").Say("go").Reply("b", usage)
	s.write(".claude/projects/made-up/c/subagents/agent-k.jsonl", run.String())
	codex := madeup.NewCodex("x", madeup.Morning, nil)
	codex.Limits = madeup.Object{"primary": madeup.Object{"used_percent": 1}}
	s.write(".codex/archived_sessions/x.jsonl", codex.Say("go").Count(usage).String())
}

func TestGoldenSpendOfEveryAgent(t *testing.T) {
	s := newSandbox(t, "plans.json")
	s.writeHomes()
	s.write(".claude/projects/notes.jsonl", `{"note": "nobody's log"}`)
	// Pi's plan with a provider is not Claude Code's.
	s.write(s.config, `{"plans": {"anthropic": true}}`)
	s.shows("spend-agents.txt", "spend", "--by=agent")
	testkit.Near(t, 0.53, s.spent().Plan)
	s.write(s.config, `{"plans": {"claude-code": true, "codex": false}}`)
	testkit.Near(t, 1.05, s.spent().Plan)

	testkit.Near(t, 0.53, s.spent("--agent=codex").Cost)
	testkit.Near(t, 1.05, s.spent(".claude/projects/made-up/c.jsonl").Cost)
	testkit.Near(t, 1.05, s.spent(".claude", ".codex", "--agent=claude").Cost)
	testkit.Mentions(t, s.run("spend", ".claude", "--agent=pi").stderr, "no sessions in .claude that Pi wrote")
	testkit.Equal(t, "1.89", s.agreeOn("agent/sessions", ".claude", ".codex"))
}

func TestEvalTakesPisSessionsElseWhatItFindsOnThatAgentsModels(t *testing.T) {
	s := newSandbox(t, "empty.json")
	s.write(s.config, "{}")
	s.writeHomes()
	testkit.Mentions(t, s.succeed("eval"), "You paid $0.31")

	s.pool = ""
	s.write("agent/pi-auto/pool.json", `{"version": 1, "models": `+s.read("pool.json")+`}`)
	for agent, provider := range map[string]string{"claude": "anthropic/", "codex": "openai/"} {
		var report eval.Report
		s.decode(&report.Breakdown, "eval", "--agent="+agent)
		testkit.Equal(t, true, len(report.Models) > 0)
		for _, share := range report.Models {
			testkit.Equal(t, true, strings.HasPrefix(share.Name, provider))
		}
	}

	testkit.Check(t, os.RemoveAll(filepath.Join(s.dir, "agent", "sessions")))
	testkit.Mentions(t, s.run("eval").String(),
		"Pi has no sessions, so these are the sessions of Claude Code and Codex", "come to $1.58", "at list price")
}

func TestEvalPaysWithTheAgentsOwnPlan(t *testing.T) {
	s := newSandbox(t, "plans.json")
	s.writeHomes()
	s.pool = ""
	for _, test := range []struct {
		agent, plans string
		inCash       bool
	}{
		{"claude", `{"anthropic": true}`, true},
		{"claude", `{"claude-code": true}`, false},
		{"codex", `{}`, false},
		{"codex", `{"codex": false, "openai": true}`, true},
	} {
		s.write(s.config, `{"budget": {"month": 1000}, "plans": `+test.plans+`}`)
		var report struct{ Policies []struct{ Cash float64 } }
		s.decode(&report, "eval", "--agent="+test.agent)
		testkit.Equal(t, test.inCash, report.Policies[0].Cash > 0)
	}
}

func TestEvalDoesNotWarmAnotherAgentsCache(t *testing.T) {
	s := newSandbox(t, "empty.json")
	s.write(s.config, "{}")
	log := madeup.NewClaude("c", madeup.Morning).Say("go").Reply("a", costs.Usage{CacheWrite: 100_000})
	log.Now = log.Now.Add(8 * time.Minute)
	s.write("c.jsonl", log.Say("on").Reply("b", costs.Usage{CacheWrite: 100_000}).String())
	var report struct{ Used struct{ Cost float64 } }
	s.decode(&report, "eval", "c.jsonl")
	testkit.Near(t, 2*0.625, report.Used.Cost)
}

// These logs are other people's, and lie beside Pi's. The figures are those of ccusage 20.0.24.
func TestTheRecordedLogsOfTheOtherAgents(t *testing.T) {
	corpus := os.Getenv("PI_AUTO_CORPUS")
	if corpus == "" {
		t.Skip("set PI_AUTO_CORPUS to the folder of the recorded sessions")
	}
	s := newSandbox(t, "empty.json")
	s.write(s.config, "{}")
	s.pool = ""
	for folder, want := range map[string]string{
		"claude/user-i": "665 8850 51116 1289508 59056618 40.60",
		"claude/user-j": "602 3298 41459 1507492 32200818 25.29",
		"claude/user-k": "1436 405622 1013989 5176108 234511675 217.83",
		// ccusage has $76.10, with a price for codex-auto-review, which the catalogue lacks.
		"codex/user-l": "1289 9088781 355310 0 80471296 63.72",
		"codex/user-m": "617 1945333 132661 0 63578240 37.04",
		"codex/user-n": "1365 4132596 459290 0 145912960 125.38",
	} {
		dir := filepath.Join(corpus, "..", folder)
		sum := s.spent(dir)
		counts := fmt.Sprint(sum.Requests, sum.Input, sum.Output, sum.CacheWrite, sum.CacheRead)
		testkit.Equal(t, want, counts+" "+s.agreeOn(dir))
		var replay eval.Totals
		s.decode(&replay, "eval", dir)
		testkit.Equal(t, sum.Requests, replay.Requests)
	}
}
