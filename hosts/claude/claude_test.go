package claude

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/hosts/logs"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/test/logtest"
	"pi-auto/test/madeup"
	"pi-auto/transcript"
)

type object = madeup.Object

func newLog() *madeup.Claude { return madeup.NewClaude("s", madeup.Morning) }

func newReader() *logs.Reader {
	return &logs.Reader{Formats: []*logs.Format{Format}}
}

func used(input, output int) costs.Usage { return costs.Usage{Input: input, Output: output} }

func readOne(t *testing.T, log any) *transcript.Session {
	t.Helper()
	return logtest.Read(t, Format, logtest.Files{"s.jsonl": log}).Sessions[0]
}

func spent(t *testing.T, files logtest.Files) []string {
	t.Helper()
	return logtest.Spent(t, logtest.Read(t, Format, files))
}

func callTo(tool, id string) object { return object{"type": "tool_use", "name": tool, "id": id} }

func resultOf(id string, failed bool) []object {
	return []object{{"type": "tool_result", "tool_use_id": id, "is_error": failed, "content": "four\nfour\n"}}
}

func TestAReplyCountsOnceWithItsLargestUsageInAnyFile(t *testing.T) {
	parent := newLog().Say("go").Reply("a", used(100, 1)).Reply("a", used(100, 30)).Reply("b", used(200, 1))
	fork := madeup.NewClaude("fork", madeup.Morning.Add(time.Hour))
	fork.Say("go").Reply("a", used(100, 1)).Reply("b", used(200, 50)).Reply("c", used(400, 7))
	testkit.Equal(t, []string{"turn: 2, 300 in, 31 out"}, spent(t, logtest.Files{"s.jsonl": parent}))
	testkit.Equal(t, []string{"turn: 3, 700 in, 87 out"}, spent(t, logtest.Files{"s.jsonl": parent, "f.jsonl": fork}))
}

func TestCostIsAtListPriceWithLongWritesAndFastMode(t *testing.T) {
	// Opus 4.6 lists $5 in, $25 out, $0.50 for a read, $6.25 for a write, and twice $5 for a write of an hour.
	usage := costs.Usage{Input: 1e6, Output: 1e6, CacheRead: 1e6, CacheWrite: 3e6, LongWrite: 2e6}
	fast := madeup.ClaudeUsage(usage)
	fast["speed"] = "fast"
	log := newLog().Say("go").Reply("a", usage)
	log.Entry("assistant", object{"message": object{"id": "b", "model": log.Model, "usage": fast}, "effort": "xhigh"})
	log.Model = "us.anthropic.claude-haiku-4-5-20251001-v1:0"
	log.Reply("c", used(1e6, 0)).Model = "claude-unheard-of"
	replies := readOne(t, log.Reply("d", usage)).Replies
	for i, want := range []float64{56.75, 2 * 56.75, 1, 0} {
		testkit.Near(t, want, replies[i].Bill.Total)
	}
	testkit.Equal(t, []any{true, model.XHigh}, []any{replies[0].LongCache, replies[1].Level})
}

func TestOnlyWhatTheUserAsksStartsATurn(t *testing.T) {
	queued := func(mode string) object {
		return object{"attachment": object{"type": "queued_command", "commandMode": mode, "prompt": "and this"}}
	}
	log := newLog().Say("é\"1")
	log.Say("<command-name>/model</command-name>").Say("<local-command-stdout>").Say("<bash-input>ls")
	log.Say("<task-notification>").Say([]object{{"type": "text", "text": "[Request interrupted by user]"}})
	log.Entry("user", object{"isMeta": true, "message": object{"content": "a skill"}})
	log.Entry("attachment", queued("task-notification")).Say(resultOf("x", false)).Reply("a", used(1, 1))
	log.Entry("attachment", queued("prompt")).Reply("b", used(1, 1))
	log.Say("<command-message>review").Reply("c", used(1, 1)).Model = "<synthetic>"
	var turns []string
	for _, reply := range readOne(t, log.Reply("d", used(0, 0))).Replies {
		turns = append(turns, fmt.Sprint(reply.Before.TurnLine, " ", reply.Before.History.Turn.PromptLength))
	}
	testkit.Equal(t, []string{"1 3", "11 8", "13 23"}, turns)
}

func TestParallelResultsAllCountAndOnlyASuccessEdits(t *testing.T) {
	log := newLog().Say("go").Reply("a", used(1_000, 0), callTo("Read", "r"))
	log.Reply("a", used(1_000, 0), callTo("Edit", "e"))
	calls := log.Leaf
	log.Say(resultOf("r", false)).Leaf = calls
	log.Say(resultOf("e", true)).Reply("b", used(1_000, 0), callTo("Write", "w")).Say(resultOf("w", false))
	session := readOne(t, log)
	history := session.Replies[1].Before.History
	testkit.Equal(t, difficulty.Signals{ContextTokens: 1_006, PromptLength: 2, ToolResults: 2}, history.Signals())
	testkit.Equal(t, []bool{false, true}, []bool{history.Turn.Edited, session.End.History.Turn.Edited})
}

func TestARewindAndACompactionShrinkTheContext(t *testing.T) {
	log := newLog().Say("one").Reply("a", used(1_000, 0)).Entry("system", object{"subtype": "turn_duration"})
	kept := log.Leaf
	log.Say("abandoned").Reply("b", used(90_000, 0)).Leaf = kept
	log.Say("four").Reply("c", used(2_000, 0)).Entry("system", object{"subtype": "compact_boundary"})
	log.Entry("user", object{"isCompactSummary": true, "message": object{"content": strings.Repeat("s", 400)}})
	session := readOne(t, log)
	testkit.Equal(t, 1_001, session.Replies[2].Before.History.ContextTokens())
	testkit.Equal(t, []any{100, true}, []any{session.End.History.ContextTokens(), session.End.Compacted})
}

// nest repeats a subagent's entries inside the session's, as older versions do.
func nest(t *testing.T, log, run *madeup.Claude, launch string) {
	for line := range bytes.Lines(run.Bytes()) {
		var entry object
		testkit.Check(t, json.Unmarshal(line, &entry))
		inner := object{"type": entry["type"], "uuid": entry["uuid"], "message": entry["message"]}
		data := object{"agentId": entry["agentId"], "message": inner}
		log.Entry("progress", object{"parentToolUseID": launch, "data": data})
	}
}

func TestASubagentCountsOnceWhereverItIsWritten(t *testing.T) {
	launch := callTo("Task", "call")
	launch["input"] = object{"subagent_type": "Explore", "model": "haiku"}
	log := newLog().Say("go").Reply("a", used(9_000, 1), launch)
	run := log.Subagent("kim").Say("look").Reply("k", used(100, 5))
	plain, want := log.String(), []string{"turn: 1, 9000 in, 1 out", "subagent: 1, 100 in, 5 out"}
	nest(t, log, run, "call")
	for _, files := range []logtest.Files{
		{"s.jsonl": log},
		{"s.jsonl": plain + run.String()},
		{"s.jsonl": plain, "agent-kim.jsonl": run},
		{"s.jsonl": log, "s/subagents/agent-kim.jsonl": run},
	} {
		corpus := logtest.Read(t, Format, files)
		testkit.Equal(t, want, logtest.Spent(t, corpus))
		testkit.Equal(t, []int{1, 1}, []int{len(corpus.Sessions), len(corpus.Sessions[0].Replies)})
	}
	testkit.Equal(t, &transcript.Run{Agent: "Explore", Named: true}, readOne(t, log).Runs[0].Run)
}

func TestASubagentsFileIsDescribedByItsNoteAndSkipsWhatItInherited(t *testing.T) {
	log := newLog().Say("go").Reply("a", used(9_000, 1))
	corpus := logtest.Read(t, Format, logtest.Files{
		"s.jsonl":                         log,
		"s/subagents/agent-kim.jsonl":     log.Subagent("kim").Reply("a", used(9_000, 1)).Say("why?").Reply("k", used(9, 5)),
		"s/subagents/agent-kim.meta.json": `{"agentType": "Plan", "model": "claude-opus-4-6", "modelNotNamed": true}`,
	})
	testkit.Equal(t, &transcript.Run{Agent: "Plan", FirstReply: 1}, corpus.Sessions[0].Runs[0].Run)
}

func TestSideCallsAreReadFromTheirRecord(t *testing.T) {
	log := newLog().Say("go").Reply("a", used(1e6, 0))
	calls, sent := log.Subagent("model-calls"), object{"model": "claude-haiku-4-5"}
	calls.Entry("attachment", object{"attachment": object{"type": "model_call", "sent": sent}})
	came := object{"usage": madeup.ClaudeUsage(used(2e6, 0))}
	calls.Entry("attachment", object{"attachment": object{"type": "model_call", "came": came}})
	corpus := logtest.Read(t, Format, logtest.Files{"s.jsonl": log, "s/subagents/model-calls/calls.jsonl.record": calls})
	testkit.Equal(t, []string{"turn: 1, 1000000 in, 0 out", "side call: 1, 2000000 in, 0 out"}, logtest.Spent(t, corpus))
	testkit.Near(t, 2, corpus.Sessions[0].Runs[0].Charges[0].Cost)
}

func TestUnknownLinesPassQuietlyAndATornOneHidesNothing(t *testing.T) {
	log := newLog()
	log.Line(object{"type": "from-the-future", "message": 7, "uuid": []int{1}})
	log.Say("go").Reply("a", used(1, 1)).WriteString(`{"type":"user","message":{"content":"secret` + "\n")
	log.Entry("from-the-future", object{"message": "text", "data": []int{1}}).Reply("b", used(1, 1))
	corpus := logtest.Read(t, Format, logtest.Files{"s.jsonl": log, "title.jsonl": `{"type":"summary","leafUuid":"x"}`})
	testkit.Equal(t, []string{"turn: 2, 2 in, 2 out"}, logtest.Spent(t, corpus))
	testkit.Equal(t, []int{1, 1}, []int{len(corpus.Sessions), len(corpus.Warnings)})
	testkit.Mentions(t, corpus.Warnings[0], "s.jsonl:4: torn or malformed line, skipped")
}

func BenchmarkRead(b *testing.B) {
	log := newLog().Say("go")
	output := strings.Repeat("\tif err := step(\"made up\"); err != nil {\n", 150)
	for i := range 1_000 {
		log.Reply(fmt.Sprint(i), used(i, 1), callTo("Read", "r")).Say([]object{{"type": "tool_result", "content": output}})
	}
	b.SetBytes(int64(log.Len()))
	reader := newReader()
	for b.Loop() {
		_, err := reader.Read("s.jsonl", bytes.NewReader(log.Bytes()))
		testkit.Check(b, err)
	}
}

func FuzzAnyLineIsReadOrSkipped(f *testing.F) {
	sample := newLog().Say("a").Reply("x", used(1, 1), callTo("Task", "c")).Say(resultOf("c", true))
	for line := range strings.Lines(sample.String()) {
		f.Add(line)
	}
	f.Add(`{"type":"progress","data":{"message":{"type":"assistant","message":{"usage":{"input_tokens":1e99}}}}}`)
	f.Fuzz(func(t *testing.T, line string) {
		log := newLog().Say("one").Reply("first", used(1, 1))
		log.WriteString(line + "\n")
		file, err := newReader().Read("s.jsonl", log.Reply("last", used(1, 1)))
		testkit.Check(t, err)
		testkit.Equal(t, true, len(join([]*logs.File{file})[0].Replies) >= 2)
	})
}

func TestSumsPassOverALongResultButReportOneThatIsCutOff(t *testing.T) {
	long := []object{{"type": "tool_result", "tool_use_id": "r", "content": strings.Repeat("x", 5_000)}}
	log := newLog().Say("go").Reply("a", used(10, 1)).Say(long).Reply("b", used(20, 2)).Say(long).String()
	logtest.SumsAsInFull(t, Format, log[:len(log)-2_000], 2)
}
