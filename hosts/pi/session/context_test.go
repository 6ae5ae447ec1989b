package session

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
)

func edit(s *madeup.Session, target string, replacement any) *madeup.Session {
	return s.Entry("context_edit", madeup.Object{"targetId": target, "replacement": replacement})
}

func TestAnEditScalesTheReportedCount(t *testing.T) {
	s := newSession().Say("user", strings.Repeat("u", 4_000)).Say("toolResult", strings.Repeat("t", 396_000))
	result := s.Leaf
	answered := s.Reply(costs.Usage{Input: 200_000}).Leaf
	blocks := []madeup.Object{{"type": "text", "text": strings.Repeat("r", 3_200)}, {"type": "image"}}
	for _, c := range []struct {
		replacement any
		want        []any
	}{
		{nil, []any{2_000, false, true}},
		{madeup.Object{"content": strings.Repeat("r", 4_000)}, []any{4_000, false, true}},
		{madeup.Object{"content": blocks}, []any{6_000, true, true}},
		{madeup.Object{"content": strings.Repeat("r", 400_000)}, []any{201_000, false, true}},
	} {
		s.Leaf = answered
		end := read(t, edit(s, result, c.replacement).String()).End
		testkit.Equal(t, c.want, []any{end.History.ContextTokens(), end.History.HasImage, end.Compacted})
	}
}

func TestHidingWhatCameAfterTheLastAnswerKeepsTheCache(t *testing.T) {
	s := newSession().Turn("go", 1)
	s.Entry("message", madeup.Object{"message": madeup.Object{"role": "assistant", "stopReason": "error"}})
	end := read(t, edit(s, s.Leaf, nil).String()).End
	testkit.Equal(t, []any{4_400, false}, []any{end.History.ContextTokens(), end.Compacted})
	s.Say("toolResult", "long enough")
	testkit.Equal(t, false, read(t, edit(s, s.Leaf, nil).String()).End.Compacted)
}

// The reference works as Pi does: it walks the whole branch, and applies the latest edit of each message.
func TestACompactionKeepsWhatPiKeeps(t *testing.T) {
	type step struct {
		id, target string
		chars      int
		tool       bool
	}
	testkit.Property(t, func(r *rapid.T) {
		s := newSession().Say("user", "")
		branch := []step{{id: s.Leaf}}
		for range rapid.IntRange(1, 40).Draw(r, "steps") {
			at := rapid.IntRange(0, len(branch)-1).Draw(r, "at")
			next := step{chars: 4 * rapid.IntRange(0, 50).Draw(r, "tokens")}
			text := strings.Repeat("x", next.chars)
			switch rapid.IntRange(0, 5).Draw(r, "kind") {
			case 0:
				branch, s.Leaf = branch[:at+1], branch[at].id
				continue
			case 1, 2:
				next.target = branch[at].id
				edit(s, next.target, madeup.Object{"content": text})
			case 3:
				next.target = "none"
				s.Entry("compaction", madeup.Object{"summary": text, "firstKeptEntryId": branch[at].id})
				var want difficulty.History
				want.AddMessage(difficulty.Content{Chars: next.chars}, false)
				for _, kept := range branch[at:] {
					if kept.target != "" {
						continue
					}
					for _, later := range branch {
						if later.target == kept.id {
							kept.chars = later.chars
						}
					}
					want.AddMessage(difficulty.Content{Chars: kept.chars}, kept.tool)
				}
				if got := read(t, s.String()).End.History; got.Signals() != want.Signals() {
					r.Fatalf("got %+v, want %+v", got.Signals(), want.Signals())
				}
			default:
				next.tool = true
				s.Say("toolResult", text)
			}
			next.id = s.Leaf
			branch = append(branch, next)
		}
	})
}

func TestCompactionsThatKeepEverythingDoNotWalkIt(t *testing.T) {
	s := newSession().Say("user", "four")
	first := s.Leaf
	for range 5_000 {
		s.Say("toolResult", "four").Entry("compaction", madeup.Object{"summary": "four", "firstKeptEntryId": first})
	}
	testkit.AllocatesUnder(t, 50, func() { testkit.Equal(t, 5_002, read(t, s.String()).End.History.ContextTokens()) })
}
