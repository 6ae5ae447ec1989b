package testkit

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Check stops the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Fails requires an error that mentions each of the parts.
func Fails(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	Mentions(t, err.Error(), parts...)
}

// Mentions requires each of the parts in text.
func Mentions(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// Near requires got to be want, but for rounding.
func Near(t testing.TB, want, got float64) {
	t.Helper()
	if !(math.Abs(want-got) <= 1e-9*max(1, math.Abs(want))) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Write makes a file and its folders, and returns its path.
func Write(t testing.TB, path, text string) string {
	t.Helper()
	Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// Property checks a property on the same inputs in every run, unless -rapid.seed asks for others.
func Property(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		Check(t, seed.Value.Set("1"))
	}
	Check(t, flag.Set("rapid.nofailfile", "true"))
	rapid.Check(t, holds)
}
