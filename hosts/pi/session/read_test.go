package session

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
)

func newSession() *madeup.Session { return madeup.NewSession("s", madeup.Morning, madeup.Pool()[1]) }

func read(t *testing.T, text string) *File {
	t.Helper()
	file, err := new(Reader).Read("s.jsonl", strings.NewReader(text))
	testkit.Check(t, err)
	return file
}

func TestAnImagesBytesAreNotText(t *testing.T) {
	content := []madeup.Object{
		{"type": "text", "text": "what is this?"},
		{"type": "image", "data": strings.Repeat("A", 4<<20)},
	}
	history := read(
		t,
		newSession().Entry("message", madeup.Object{"message": madeup.Object{"role": "user", "content": content}}).String(),
	).End.History
	testkit.Equal(t, difficulty.Signals{ContextTokens: 1204, PromptLength: 13}, history.Signals())
	testkit.Equal(t, true, history.HasImage)
}

func TestAHugeLineHidesNothing(t *testing.T) {
	s := newSession()
	s.ToolOutput = strings.Repeat("x", 20<<20)
	file := read(t, s.Turn("go", 2).String())
	testkit.Equal(t, []int{2, 0}, []int{len(file.Replies), len(file.Warnings)})
}

type endless struct{}

func (endless) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestALinePastTheLimitIsRefused(t *testing.T) {
	_, err := new(Reader).Read("s.jsonl", io.MultiReader(newSession(), endless{}))
	testkit.Fails(t, err, "s.jsonl:2: the line is longer than the limit of 128 MiB")
}

func TestATornLineIsAWarningThatQuotesNothing(t *testing.T) {
	s := newSession().Turn("one", 1)
	s.WriteString(`{"type":"message","message":{"role":"user","content":"secret` + "\n")
	file := read(t, s.Turn("two", 1).String())
	testkit.Equal(t, []string{"s.jsonl:4: torn or malformed line, skipped"}, file.Warnings)
	testkit.Equal(t, 2, len(file.Replies))
	testkit.Equal(t, false, read(t, `{"name": "not a session"}`).IsSession)
}

func TestAnEntryOfTheWrongShapeIsAWarning(t *testing.T) {
	for _, line := range []string{`{"type":"message"}`, `{"type":"message","message":{"usage":{"input":"7"}}}`} {
		warnings := read(t, newSession().String()+line).Warnings
		testkit.Equal(t, []string{"s.jsonl:2: torn or malformed line, skipped"}, warnings)
	}
}

func TestHistoryFollowsParents(t *testing.T) {
	s := newSession().Turn("one", 1)
	fork := s.Leaf
	s.Context = 90_000
	s.Turn("abandoned", 3).Leaf = fork
	file := read(t, s.Say("user", "four").String())
	testkit.Equal(t, difficulty.Signals{ContextTokens: 4_401, PromptLength: 4}, file.End.History.Signals())
	s.Leaf = ""
	testkit.Equal(t, false, read(t, s.Say("user", "from the start").String()).End.History.Answered)
}

func TestVersionOneIsLinearAndContentMayBeAString(t *testing.T) {
	file := read(t, "\uFEFF"+`{"type":"session","timestamp":"2025-11-20T10:00:00Z","thinkingLevel":"high"}`+"\r\n"+
		`{"type":"message","message":{"role":"user","content":"hello"}}`+"\r\n\r\n"+
		`{"type":"message","message":{"role":"assistant","content":[],"usage":{"input":10,"output":2}}}`+"\r\n"+
		`{"type":"message","message":{"role":"user","content":"more"}}`)
	testkit.Equal(t, difficulty.Signals{ContextTokens: 13, PromptLength: 4}, file.End.History.Signals())
	testkit.Equal(
		t,
		[]any{costs.Usage{Input: 10, Output: 2}, "high", 0},
		[]any{file.Replies[0].Usage, file.Replies[0].Level.String(), len(file.Warnings)},
	)
}

func TestAfterACompactionCharactersAreCounted(t *testing.T) {
	s := newSession().Turn("one", 5).Say("user", strings.Repeat("k", 400))
	end := read(
		t,
		s.Entry("compaction", madeup.Object{"summary": strings.Repeat("s", 800), "firstKeptEntryId": s.Leaf}).String(),
	).End
	testkit.Equal(t, []any{300, true}, []any{end.History.ContextTokens(), end.Compacted})
}

func BenchmarkRead(b *testing.B) {
	s := newSession()
	s.ToolOutput = strings.Repeat("\tif err := step(\"made up\"); err != nil {\n", 150)
	text := s.Work(rand.New(rand.NewPCG(1, 1)), 1000).Bytes()
	b.SetBytes(int64(len(text)))
	var reader Reader
	for b.Loop() {
		_, err := reader.Read("s.jsonl", bytes.NewReader(text))
		testkit.Check(b, err)
	}
}

func FuzzAnyLineIsReadOrSkipped(f *testing.F) {
	s := newSession().Turn("a\nb", 2)
	s.Entry("compaction", madeup.Object{"summary": "\x1b", "firstKeptEntryIndex": 2})
	for line := range strings.Lines(s.String()) {
		f.Add(line)
	}
	f.Add(`{"type":"context_edit","targetId":"s-1","replacement":{"content":[{"type":"image"}]}}`)
	f.Add(`{"type":"custom","customType":"pi-auto.hold","data":{"model":"a/b"}}`)
	f.Add(`{"type":"custom_message","size":{"chars":-1},"usage":{"cost":{"total":1}}}`)
	f.Fuzz(func(t *testing.T, line string) {
		file := read(t, newSession().Turn("one", 1).String()+line+"\n"+newSession().Turn("two", 1).String())
		testkit.Equal(t, true, len(file.Replies) >= 2)
		for _, reply := range file.Replies {
			testkit.Equal(t, true, reply.Before.History.ContextTokens() >= 0 && reply.Bill.Total <= costs.Largest)
		}
	})
}
