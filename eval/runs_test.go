package eval

import (
	"path/filepath"
	"testing"
	"time"

	"pi-auto/costs"
	"pi-auto/hosts/pi/session"
	"pi-auto/internal/testkit"
	"pi-auto/router/subagent"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

// What 10,000 tokens written and 100 out cost on each made-up model.
const onSmall, onMid, onBig, onTop = 0.0025 + 0.00008, 0.0125 + 0.0004, 0.0375 + 0.0015, 0.125 + 0.005

var oneRequest = costs.Cached(10_000, 0, 100)

// parentOf makes one request on orbit/big that calls a subagent, and gets a result that reports some dollars.
func parentOf(call madeup.Object, reported float64) *madeup.Session {
	s := newSession("parent").Say("user", "go").Reply(oneRequest)
	calls := []madeup.Object{{"type": "toolCall", "name": "subagent", "arguments": call}}
	s.Entry("message", madeup.Object{"message": madeup.Object{"role": "assistant", "content": calls}})
	usage := madeup.Object{"cost": madeup.Object{"total": reported}}
	result := madeup.Object{"role": "toolResult", "toolName": "subagent", "usage": usage}
	return s.Entry("message", madeup.Object{"message": result})
}

// asAgent goes on with one request of an agent's on orbit/big.
func asAgent(s *madeup.Session, agent string) *madeup.Session {
	sections := madeup.Object{"preamble": `<active_agent name="` + agent + `"/>`}
	s.Entry("message", madeup.Object{"message": madeup.Object{"role": "system", "sections": sections}})
	return s.Say("user", "look").Reply(oneRequest)
}

func runOf(agent string) *madeup.Session {
	return asAgent(madeup.NewSession(agent, madeup.Morning.Add(time.Minute), madeup.Pool()[2]), agent)
}

// writeFamily returns the parent's file. Each run is a child of the one before.
func writeFamily(t *testing.T, parent *madeup.Session, runs ...*madeup.Session) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "parent")
	path := testkit.Write(t, folder+".jsonl", parent.String())
	for _, run := range runs {
		folder = filepath.Join(folder, "id", "run-0", "session")
		testkit.Write(t, folder+".jsonl", run.String())
	}
	return path
}

func TestRunsCountOnceAsPartOfTheirParent(t *testing.T) {
	path := writeFamily(t, parentOf(nil, onBig), runOf("oracle"), runOf("scout"))
	for _, given := range []string{path, filepath.Dir(path)} {
		report := reportOnFolder(t, routertest.MadeUp(t), utc, given)
		testkit.Equal(t, []int{1, 1, 3}, []int{report.Sessions, report.Turns, report.Requests})
		testkit.Near(t, 3*onBig, report.Recorded.Cost)
		testkit.Equal(t, 0.0, report.Recorded.Other)
		testkit.Near(t, onSmall+onTop+onSmall, costOf(t, report, "router"))
		testkit.Near(t, 3*onMid, costOf(t, report, "fixed:acme/mid:medium"))
	}
}

func TestARunWhoseLogIsGoneIsStillPaidFor(t *testing.T) {
	report := reportOnFolder(t, routertest.MadeUp(t), utc, writeFamily(t, parentOf(nil, onBig+0.5), runOf("scout")))
	testkit.Near(t, 0.5, report.Recorded.Other)
}

func TestARunFollowsThePolicyUnlessItsModelWasNamed(t *testing.T) {
	defined := func(d subagent.Definition) Subagents {
		return Subagents{Defined: func(string) subagent.Definition { return d }}
	}
	naming := func(model string) Subagents {
		return Subagents{Policy: subagent.Config{Agents: map[string]subagent.AgentRule{"kim": {Model: model}}}}
	}
	for name, test := range map[string]struct {
		call      madeup.Object
		subagents Subagents
		want      float64
	}{
		"nothing known":         {want: onMid},
		"named in the call":     {call: madeup.Object{"agent": "kim", "model": "orbit/big"}, want: onBig},
		"named for another":     {call: madeup.Object{"agent": "lee", "model": "orbit/big"}, want: onMid},
		"named by its own file": {subagents: defined(subagent.Definition{OwnModel: true}), want: onBig},
		"named by the policy":   {subagents: naming("orbit/top"), want: onTop},
		"named and gone":        {subagents: naming("orbit/gone"), want: onMid},
		"described": {
			subagents: defined(subagent.Definition{Description: "A quick look"}), want: onSmall,
		},
	} {
		t.Run(name, func(t *testing.T) {
			options := utc
			options.Subagents = test.subagents
			report := reportOnFolder(t, routertest.MadeUp(t), options, writeFamily(t, parentOf(test.call, 0), runOf("kim")))
			testkit.Near(t, onSmall+test.want, costOf(t, report, "router"))
		})
	}
}

func TestAForkedRunFindsNothingOfItsParentsCached(t *testing.T) {
	path := writeFamily(t, parentOf(nil, onBig), asAgent(parentOf(nil, onBig), "scout"))
	report := reportOnFolder(t, routertest.MadeUp(t), utc, path)
	testkit.Equal(t, []any{2, 0.0}, []any{report.Requests, report.Recorded.Other})
	testkit.Near(t, 2*onMid, costOf(t, report, "fixed:acme/mid:medium"))
}

func TestOtherRulesKeepARunOnItsTierAndInItsParentsFold(t *testing.T) {
	corpus, err := session.ReadAll([]string{writeFamily(t, parentOf(nil, onBig), runOf("oracle"))})
	testkit.Check(t, err)
	replay, err := NewReplay(corpus.Sessions, routertest.MadeUp(t), utc)
	testkit.Check(t, err)
	testkit.Equal(t, []float64{2}, replay.Requests())
	rules := routertest.MadeUp(t, `{"modeModels": {"low": "acme/mid"}}`).Config.Rules
	picks, err := new(Runner).Run(replay, Always(replay.Router().WithRules(rules)))
	testkit.Check(t, err)
	testkit.Near(t, onMid+onTop, replay.Tally(picks).Cost[0])
}
