package codex

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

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

func newLog() *madeup.Codex { return madeup.NewCodex("s", madeup.Morning, nil) }

func later(id string, header object) *madeup.Codex {
	return madeup.NewCodex(id, madeup.Morning.Add(time.Hour), header)
}

func newReader() *logs.Reader {
	return &logs.Reader{Formats: []*logs.Format{Format}}
}

func used(input, output int) costs.Usage { return costs.Usage{Input: input, Output: output} }

func readOne(t *testing.T, log any) *transcript.Session {
	t.Helper()
	return logtest.Read(t, Format, logtest.Files{"s.jsonl": log}).Sessions[0]
}

func spent(t *testing.T, files ...any) []string {
	t.Helper()
	named := logtest.Files{}
	for i, file := range files {
		named[fmt.Sprint(i, ".jsonl")] = file
	}
	return logtest.Spent(t, logtest.Read(t, Format, named))
}

func TestACountIsARequestOnlyIfTheTotalHasMoved(t *testing.T) {
	log := newLog().Say("go").Entry("event_msg", object{"type": "token_count", "info": nil})
	log.Total.Input = 3e9
	log.Count(used(100, 5)).Recount(used(100, 5)).Count(used(0, 9)).Recount(used(100, 5)).Count(used(100, 5))
	testkit.Equal(t, []string{"turn: 2, 200 in, 10 out"}, spent(t, log))
}

func TestARecordIsNotAddedToItsCount(t *testing.T) {
	// The thread was begun by an older version, and one is back at its end.
	log := newLog().Say("old").Count(used(1_000, 1))
	log.Say("new").Record("a", used(2_000, 2)).Call("exec", "").Count(used(2_000, 2))
	log.Record("c", used(400, 4)).Entry("compacted", object{"compaction_response_id": "c", "message": "four"})
	log.Record("b", used(8_000, 8)).Count(used(8_000, 8)).Say("old").Count(used(16_000, 16))
	testkit.Equal(t, []string{"turn: 4, 27000 in, 27 out", "side call: 1, 400 in, 4 out"}, spent(t, log))
	after := readOne(t, log).Replies[2].Before
	testkit.Equal(t, []any{1, true}, []any{after.History.ContextTokens(), after.Compacted})
}

func TestCostIsAtListPriceForTheModelAndTierInForce(t *testing.T) {
	settings := func(id string, tier any) object {
		return object{"type": "thread_settings_applied", "thread_settings": object{"model": id, "service_tier": tier}}
	}
	// GPT-5.5 lists $5 in, $0.50 cached and $30 out. GPT-5.6 Sol lists $4, $0.40 and $20, and $5 for a write.
	usage := costs.Usage{Input: 100_000, CacheRead: 100_000, Output: 10_000}
	log := newLog().Say("go").Count(usage).Entry("event_msg", settings("gpt-5.5", "priority")).Count(usage)
	log.Entry("turn_context", object{"model": "gpt-5.6-sol", "effort": "ultra"}).Count(usage)
	usage.CacheWrite = 10_000
	replies := readOne(t, log.Entry("event_msg", settings("gpt-5.6-sol", nil)).Count(usage)).Replies
	for i, want := range []float64{0.85, 2.5 * 0.85, 2 * 0.64, 0.69} {
		testkit.Near(t, want, replies[i].Bill.Total)
	}
	testkit.Equal(t, []any{model.Max, usage}, []any{replies[2].Level, replies[3].Usage})
}

func TestAReplyComesBeforeItsToolsResultsWhereverItsCountIs(t *testing.T) {
	output := strings.Repeat("x", 400)
	countLast := newLog().Say("four").Call("exec", output).Count(used(1_000, 0)).Call("exec", "").Count(used(2_000, 0))
	countFirst := newLog().Say("four").Count(used(1_000, 0)).Call("exec", output)
	countFirst.Entry("response_item", object{"type": "reasoning"}).Count(used(2_000, 0))
	for _, log := range []*madeup.Codex{countLast, countFirst} {
		replies := readOne(t, log).Replies
		testkit.Equal(t, difficulty.Signals{ContextTokens: 1, PromptLength: 4}, replies[0].Before.History.Signals())
		want := difficulty.Signals{ContextTokens: 1_100, PromptLength: 4, ToolResults: 1}
		testkit.Equal(t, want, replies[1].Before.History.Signals())
	}
}

func TestPromptsAndEditsAreFoundInEveryVersion(t *testing.T) {
	item := func(item object) object { return object{"type": "item_completed", "item": item} }
	for edit, want := range map[*object]bool{
		{"type": "patch_apply_end", "success": true}:                   true,
		{"type": "patch_apply_end", "success": false}:                  false,
		new(item(object{"type": "FileChange", "status": "completed"})): true,
		new(item(object{"type": "FileChange", "status": "failed"})):    false,
	} {
		log := newLog().Entry("event_msg", item(object{"type": "UserMessage", "content": []object{{"text": "é\"1"}}}))
		turn := readOne(t, log.Entry("event_msg", *edit).Call("exec", "").Count(used(1, 1))).End.History.Turn
		testkit.Equal(t, difficulty.Turn{PromptLength: 3, Requests: 1, Edited: want}, turn)
	}
	testkit.Equal(t, true, readOne(t, newLog().Call("apply_patch", "Success. Updated a")).End.History.Turn.Edited)
	testkit.Equal(t, false, readOne(t, newLog().Call("exec", "Success. Updated a")).End.History.Turn.Edited)
}

func TestAForksReplayCountsOnceEvenWithoutItsParent(t *testing.T) {
	first := func(log *madeup.Codex) *madeup.Codex { return log.Say("go").Count(used(100, 1)) }
	fork := func(id, of string) *madeup.Codex {
		return first(later(id, object{"forked_from_id": of}).Entry("session_meta", object{"id": of}))
	}
	parent, one, two := first(newLog()), fork("one", "s").Count(used(20, 2)), fork("two", "s").Count(used(20, 2))
	testkit.Equal(t, []string{"turn: 3, 140 in, 5 out"}, spent(t, parent, one, two))
	grandchild := fork("x", "one").Count(used(20, 2)).Count(used(3, 3))
	testkit.Equal(t, []string{"turn: 3, 123 in, 6 out"}, spent(t, parent, one, grandchild))
	testkit.Equal(t, []string{"turn: 3, 127 in, 10 out"}, spent(t, one, fork("two", "s").Count(used(7, 7))))
	// Only a fork has copies.
	testkit.Equal(t, []string{"turn: 2, 200 in, 2 out"}, spent(t, parent, first(later("stranger", nil))))
}

func TestAForkThatPointsToItsHistoryDoesNotRepeatItsLastCount(t *testing.T) {
	fork := later("f", object{"forked_from_id": "gone", "history_base": object{"thread_id": "gone"}})
	fork.Count(used(100, 1)).Say("on").Record("a", used(20, 2)).Count(used(20, 2))
	testkit.Equal(t, []string{"turn: 1, 20 in, 2 out"}, spent(t, fork))
}

func TestSubagentsAreRunsOfTheirParent(t *testing.T) {
	spawn := object{"subagent": object{"thread_spawn": object{"parent_thread_id": "s", "agent_role": "explorer"}}}
	child := later("a", object{"source": spawn, "forked_from_id": "s"}).Count(used(9_000, 1))
	child.Entry("inter_agent_communication_metadata", object{"trigger_turn": true})
	child.Entry("response_item", object{"type": "agent_message", "content": []object{{"text": "look"}}}).Count(used(20, 2))
	review := later("b", object{
		"source": object{"subagent": "review"}, "parent_thread_id": "a", "subagent_history_start_ordinal": 3,
	})
	guardian := later("c", object{"source": object{"subagent": object{"other": "guardian"}}, "parent_thread_id": "s"})
	corpus := logtest.Read(t, Format, logtest.Files{
		"s.jsonl": newLog().Say("go").Count(used(9_000, 1)), "a.jsonl": child,
		"b.jsonl": review.Count(used(5_000, 5)).Count(used(3, 3)), "c.jsonl": guardian,
	})
	testkit.Equal(t, []string{"turn: 1, 9000 in, 1 out", "subagent: 2, 23 in, 5 out"}, logtest.Spent(t, corpus))
	runs := corpus.Sessions[0].Runs
	want := []*transcript.Run{{Agent: "explorer", FirstReply: 1}, {Agent: "review"}, {Agent: "guardian", Named: true}}
	testkit.Equal(t, want, []*transcript.Run{runs[0].Run, runs[1].Run, runs[2].Run})
	testkit.Equal(t, 4, runs[0].Replies[1].Before.History.Turn.PromptLength)
}

func TestOnlyAWindowShowsAPlan(t *testing.T) {
	for _, window := range []any{nil, object{"used_percent": 3}} {
		log := newLog()
		log.Limits = object{"limit_id": "codex", "primary": window}
		testkit.Equal(t, window != nil, readOne(t, log.Count(used(1, 1))).ShowsPlan)
	}
}

func TestACompressedLogIsReadAsFarAsItIsWholeAndNotTwice(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	testkit.Check(t, err)
	log := newLog().Say("go").Count(used(100, 1))
	packed := string(encoder.EncodeAll(log.Bytes(), nil))
	for warnings, files := range []logtest.Files{
		{"s.jsonl.zst": packed, "t.jsonl.zst": packed, "s.jsonl": log},
		{"s.jsonl.zst": packed + packed[:20]},
	} {
		corpus := logtest.Read(t, Format, files)
		testkit.Equal(t, []string{"turn: 1, 100 in, 1 out"}, logtest.Spent(t, corpus))
		testkit.Equal(t, warnings, len(corpus.Warnings))
	}
}

func TestTheFirstVersionsLogsPassQuietly(t *testing.T) {
	const bare = `{"id":"s","timestamp":"2025-09-01T09:00:00Z","instructions":null}` + "\n" +
		`{"record_type":"state"}` + "\n" + `{"type":"message","role":"user","content":[]}`
	testkit.Equal(t, 0, len(logtest.Read(t, Format, logtest.Files{"s.jsonl": bare}).Warnings))
}

func BenchmarkRead(b *testing.B) {
	log := newLog().Say("go")
	for i := range 1_000 {
		log.Call("exec", strings.Repeat("\tif err := step(\"made up\"); err != nil {\n", 150)).Count(used(1+i, 1))
	}
	b.SetBytes(int64(log.Len()))
	reader := newReader()
	for b.Loop() {
		_, err := reader.Read("s.jsonl", bytes.NewReader(log.Bytes()))
		testkit.Check(b, err)
	}
}

func FuzzAnyLineIsReadOrSkipped(f *testing.F) {
	sample := newLog().Say("a").Call("exec", "b").Record("r", used(1, 1)).Count(used(1, 1))
	for line := range strings.Lines(sample.String()) {
		f.Add(line)
	}
	f.Add(`{"type":"compacted","payload":{"compaction_response_id":"x","message":[7],"usage":"none"}}`)
	f.Fuzz(func(t *testing.T, line string) {
		log := newLog().Record("first", used(1, 1)).Say("on")
		log.WriteString(line + "\n")
		file, err := newReader().Read("s.jsonl", log.Record("last", used(1, 1)))
		testkit.Check(t, err)
		testkit.Equal(t, true, len(join([]*logs.File{file})[0].Replies) >= 2)
	})
}

func TestSumsPassOverALongOutputButReportOneThatIsCutOff(t *testing.T) {
	long := strings.Repeat("x", 5_000)
	log := newLog().Say("go").Call("shell", long).Count(used(10, 1)).Count(used(20, 2)).Call("shell", long).String()
	logtest.SumsAsInFull(t, Format, log[:len(log)-2_000], 2)
}
