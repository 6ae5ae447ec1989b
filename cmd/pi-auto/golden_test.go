package main

import (
	"strings"
	"testing"

	"pi-auto/internal/testkit"
)

// These tests hold each command's whole output to the files in testdata/golden.
// `go test ./cmd/pi-auto -update` rewrites the files; read the diff before you commit it.

func TestGoldenRoute(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	scored := []string{"route", "fix the failing test", "--context-tokens=100000", "--tool-results=5"}
	s.showsBoth("route", scored...)
	s.shows("route-explain.txt", append(scored, "--explain")...)
	s.shows("route-pinned.txt", "route", "@ultra find the race", "--explain")
	s.shows("route-warm.txt", "route", "and now the docs", "--session="+s.writeWarmSession(), "--explain")
	s.shows("route-unknown-model.txt", "route", "@model:orbit/bigg hi")
}

func TestGoldenFrontier(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.showsBoth("frontier", "frontier", "--html=frontier.html")
	s.wrote("frontier.html")

	s.config = "beaten.json"
	s.write(s.config, `{"capabilitySource": "made-up", "modelFilter": {"exclude": ["acme/small"]},
		"modelOverrides": {"orbit/big": {"costCoef": 4, "costTier": "premium"}}}`)
	s.showsBoth("frontier-beaten", "frontier")
}

func TestGoldenStatusAndCooldowns(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.showsBoth("status", "status")
	s.showsBoth("cooldowns-none", "cooldowns")
	s.shows("cooldowns-report.txt", "cooldowns", "report", "orbit/top", "--status=429", "--header=Retry-After: 90")
	s.succeed("cooldowns", "report", "acme/small", "--status=503")
	s.showsBoth("cooldowns", "cooldowns")
	s.showsBoth("status-cooling", "status")
	s.shows("route-cooling.txt", "route", "@ultra find the race", "--explain")
	s.shows("cooldowns-clear.txt", "cooldowns", "clear", "orbit")
	// Years later, so that the age has a thousands separator.
	s.shows("status-old.txt", "status", "--at=2030-01-01T12:00:00Z")
}

func TestGoldenSubagent(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.showsBoth("subagent-tiers", "subagent")
	s.showsBoth("subagent", "subagent", "security-reviewer")
	s.shows("subagent-explain.txt", "subagent", "helper", "--tools=read,grep", "--profile=quota-saver", "--explain")
}

func TestGoldenTask(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.showsBoth("task-automatic", "task", "fast")
	s.showsBoth("task-missing", "task", "fav")
	s.shows("task-set.txt", "task", "set", "frontier", "orbit/top:high", "acme/mid:low")
	s.shows("task-assign.txt", "task", "assign", "notes/summarize", "frontier")
	s.showsBoth("task", "task", "notes/summarize", "--default=fast")
	s.showsBoth("task-status", "task", "status")
	s.shows("task-preset-save.txt", "task", "preset", "save", "mine")
	s.showsBoth("task-presets", "task", "preset", "list")
}

func TestGoldenDatasets(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.showsBoth("datasets", "datasets")
	s.shows("datasets-import.txt", "datasets", "import", "table.csv", "--name=second", "--date=2026-11-02")
	s.shows("datasets-import.json", "datasets", "import", "table.csv", "--name=third", "--date=2026-11-03", "--json")
}

func TestGoldenEval(t *testing.T) {
	shows := func(s *sandbox, name, sessions, verdict string) {
		s.showsBoth(name, "eval", sessions, "--html="+name+".html")
		s.wrote(name + ".html")
		// So that -update cannot turn a case into its opposite.
		testkit.Mentions(t, s.succeed("eval", sessions), verdict)
	}
	s := newSandbox(t, "by-length.json")
	shows(s, "eval-pays", s.writeSessions(short, long), "Routing pays")
	s.config = "by-signals.json"
	shows(s, "eval-loses", "sessions", "Routing does not pay")
	s.config = "by-context.json"
	s.shows("eval-doubted.txt", "eval", s.writeSwellingSessions(100_000))
}

func TestGoldenEvalOfOneDayWithItsTrace(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.shows("eval-day.txt", "eval", "sessions", "--since=2026-12-02", "--until=2026-12-02", "--trace=eval-day.csv")
	s.wrote("eval-day.csv")
}

func TestGoldenEvalUnderAPlanAndABudget(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.config = "funded.json"
	s.write(s.config, `{"capabilitySource": "made-up", "plans": {"orbit": {"allowance": {"5h": 0.5}}},
		"budget": {"day": 0.1}}`)
	s.showsBoth("eval-funded", "eval", "sessions")

	// The plan's model costs more than one that is as good, but no cash.
	s.write(s.config, `{"capabilitySource": "made-up", "plans": {"orbit": true},
		"modelOverrides": {"acme/mid": {"intelligence": 70}}, "modelFilter": {"exclude": ["top"]}}`)
	if report := s.succeed("eval", "sessions"); strings.Contains(report, "for less") {
		t.Errorf("cash is recommended over a plan:\n%s", report)
	}
}

func TestGoldenTuning(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.shows("tune-max-cost.txt", "eval", "sessions", "--tune", "--max-cost=50")
	s.shows("tune-loses.txt", "eval", "sessions", "--tune", "--min-quality=82", "--write")
	s.golden("tune-loses-config.jsonc", s.read(s.config))

	pays := []string{"eval", s.writeSessions(short, long, "seventh", "eighth"), "--tune", "--min-quality=73"}
	s.showsBoth("tune-pays", append(pays, "--html=tune-pays.html")...)
	s.wrote("tune-pays.html")
	testkit.Mentions(t, s.succeed(pays...), "Routing pays")

	s.config = "by-escalation.json"
	s.shows("tune-nothing-to-gain.txt", "eval", "sessions", "--tune")
	s.shows("tune-out-of-reach.txt", "eval", "sessions", "--tune", "--min-quality=99")
}

// The figures of the next two tests are worked out in byhand_test.go.

func TestGoldenSmallReplay(t *testing.T) {
	s := newSandbox(t, "by-length.json")
	s.shows("small-loses.txt", "eval", s.writeSessions(long, short))
	s.shows("tune-too-few.txt", "eval", s.writeSessions(long, short), "--tune")
}

func TestGoldenOutcomes(t *testing.T) {
	s := newSandbox(t, "by-length.json")
	for name, prompts := range map[string][2]int{"outcomes-pays": {short, long}, "outcomes-loses": {long, short}} {
		s.showsBoth(name, "eval", "--outcomes="+s.writeOutcomes(prompts[0], prompts[1]), "--html="+name+".html")
		s.wrote(name + ".html")
	}
}

func TestGoldenValue(t *testing.T) {
	s := newSandbox(t, "by-signals.json")
	s.config = "value.json"
	s.write(s.config, `{"capabilitySource": "made-up", "worth": {"ultra": 80}}`)
	long := strings.Repeat("x", 1200)
	s.shows("value-explain.txt", "route", "hi", "--explain")
	s.shows("value-moves.txt", "route", long, "--tool-results=8", "--context-tokens=30000", "--explain")
	testkit.Mentions(t, s.succeed("route", long, "--tool-results=8", "--context-tokens=30000"), "orbit/big")
	s.shows("value-stays.txt", "route", long, "--tool-results=8", "--context-tokens=150000", "--explain")
}
