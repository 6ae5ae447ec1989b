// Package logtest reads made-up logs for the tests of each agent's reader.
package logtest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pi-auto/hosts/logs"
	"pi-auto/internal/testkit"
	"pi-auto/spend"
	"pi-auto/test/routertest"
)

// Files holds each file's text by its path.
type Files map[string]any

// Read writes the files to a new folder, and reads that. Reading it for its sums alone must give the same sums.
func Read(t *testing.T, format *logs.Format, files Files) *logs.Corpus {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		testkit.Write(t, filepath.Join(dir, name), fmt.Sprint(text))
	}
	read := func(sumsOnly bool) *logs.Corpus {
		corpus, err := logs.ReadAll([]string{dir}, logs.Options{Formats: []*logs.Format{format}, SumsOnly: sumsOnly}, nil)
		testkit.Check(t, err)
		return corpus
	}
	corpus := read(false)
	testkit.Equal(t, Spent(t, corpus), Spent(t, read(true)))
	return corpus
}

// Spent returns what counts in a corpus, as "KIND: REQUESTS, INPUT in, OUTPUT out", dearest first.
func Spent(t *testing.T, corpus *logs.Corpus) (rows []string) {
	t.Helper()
	options := spend.Options{Zone: time.UTC, By: spend.Kind, IsPlan: func(string) (bool, bool) { return false, false }}
	for _, row := range spend.AddUp(corpus.Sessions, routertest.New(t, nil), options).Rows {
		rows = append(rows, fmt.Sprintf("%s: %d, %d in, %d out", row.Key, row.Requests, row.Input, row.Output))
	}
	return rows
}

// SumsAsInFull checks that a log has so many replies and one warning, whether or not it is read only for its sums.
func SumsAsInFull(t *testing.T, format *logs.Format, log string, replies int) {
	t.Helper()
	for _, sumsOnly := range []bool{false, true} {
		reader := logs.Reader{Formats: []*logs.Format{format}, SumsOnly: sumsOnly}
		file, err := reader.Read("s", strings.NewReader(log))
		testkit.Check(t, err)
		testkit.Equal(t, []int{replies, 1}, []int{len(file.Replies), len(file.Warnings)})
	}
}
