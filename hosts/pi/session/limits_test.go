package session

import (
	"strings"
	"testing"

	"pi-auto/hosts/logs"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
)

func TestALineOfCountlessBlocksIsRefusedBeforeTheyAreBuilt(t *testing.T) {
	for _, start := range []string{`{"message":{"content":[`, `{"replacement":{"content":[`, `{"a":"\"","content":[`} {
		text := newSession().String() + start + strings.Repeat("{},", 1<<20) + "{}]}}"
		testkit.AllocatesUnder(t, 20, func() {
			_, err := new(Reader).Read("s.jsonl", strings.NewReader(text))
			testkit.Fails(t, err, "s.jsonl:2: the entry has more than the limit of 100000 parts")
		})
	}
}

func TestAToolsOwnDataHasNoLimitOnParts(t *testing.T) {
	s := newSession().Say("toolResult", strings.Repeat(`"a",`, 2*mostParts))
	details := madeup.Object{"rows": make([]int, 2*mostParts)}
	s.Entry("message", madeup.Object{"message": madeup.Object{"role": "toolResult", "details": details}})
	testkit.Equal(t, 2, read(t, s.String()).End.History.Signals().ToolResults)
}

func TestASessionOfCountlessEntriesIsRefused(t *testing.T) {
	text := newSession().String() + strings.Repeat("{}\n", logs.MostEntries)
	_, err := new(Reader).Read("s.jsonl", strings.NewReader(text))
	testkit.Fails(t, err, "s.jsonl:500001: more than the limit of 500000 entries")
}
