// Package testkit holds what the tests of several packages share.
//
// A golden file holds the whole of an expected output. Golden compares with one, or rewrites it when the tests
// run with -update. Property checks a rule on generated inputs, the same ones in every run.
package testkit

import (
	"flag"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Update is set by -update, which rewrites golden and generated files.
var Update = flag.Bool("update", false, "rewrite golden and generated files")

// Golden fails unless the file at path holds got.
func Golden(t *testing.T, path, got string) {
	t.Helper()
	if *Update {
		Write(t, path, got)
	}
	Equal(t, Read(t, path), got)
}

// Equal fails with a diff unless got is want.
func Equal[T any](t testing.TB, want, got T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Read returns a file's text.
func Read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	Check(t, err)
	return string(text)
}
