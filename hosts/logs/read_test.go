package logs

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"pi-auto/internal/testkit"
)

// A numberer keeps the numbers of the lines that it is given, until one is "{}".
type numberer struct{ numbers []int32 }

func (*numberer) Start(*File) {}

func (*numberer) Finish() {}

func (n *numberer) Parse(line []byte, number int32) error {
	if string(line) == "{}" {
		return ErrTooManyEntries
	}
	n.numbers = append(n.numbers, number)
	return nil
}

const ours = `{"type":"ours"}` + "\n"

func read(t *testing.T, input io.Reader) (numbers []int32, warnings []string) {
	t.Helper()
	var parser numberer
	format := &Format{
		Title: "Made-up", NewParser: func(bool) Parser { return &parser },
		Recognises: func(line *Outline) bool { return line.Type == "ours" },
	}
	file, err := (&Reader{Formats: []*Format{format}}).Read("s", input)
	testkit.Check(t, err)
	return parser.numbers, file.Warnings
}

func TestALinePastTheLimitHidesNothing(t *testing.T) {
	parts, megabyte := []io.Reader{strings.NewReader(ours)}, bytes.Repeat([]byte("x"), 1<<20)
	for range 129 {
		parts = append(parts, bytes.NewReader(megabyte))
	}
	numbers, warnings := read(t, io.MultiReader(append(parts, strings.NewReader("\n"+ours))...))
	testkit.Equal(t, []int32{1, 3}, numbers)
	testkit.Equal(t, []string{"s:2: the line is longer than the limit of 128 MiB, skipped"}, warnings)
}

func TestWhatComesBeforeTooManyEntriesIsKept(t *testing.T) {
	numbers, warnings := read(t, strings.NewReader(ours+"{}\n"+ours))
	testkit.Equal(t, []int32{1}, numbers)
	testkit.Equal(t, []string{"s:2: more than the limit of 500000 entries, so the rest is skipped"}, warnings)
}

func TestALogIsRecognisedWithinItsFirstLinesOrNamed(t *testing.T) {
	const other = `{"type":"other"}` + "\n"
	numbers, _ := read(t, strings.NewReader(strings.Repeat(other, linesToRecognise-1)+ours))
	testkit.Equal(t, []int32{linesToRecognise}, numbers)
	for _, text := range []string{"", "plain\ntext", strings.Repeat(other, linesToRecognise) + ours} {
		_, warnings := read(t, strings.NewReader(text))
		testkit.Equal(t, []string{"s:1: not a Made-up session"}, warnings)
	}
}
