package canonical

import (
	"strings"
	"testing"

	"pi-auto/internal/testkit"
)

func TestNamesMatchWhole(t *testing.T) {
	index := NewIndex(
		strings.Fields("gpt-5.4 gpt-5.4-nano claude-opus-4-8 grok-4.20 grok-4.5 deepseek-v4-flash gemini-3.1-pro"),
	)
	for id, want := range map[string]string{
		"gpt-5.4-2026-03-05": "gpt-5.4", "GPT-5.4": "gpt-5.4", "gpt-5.4-mini": "",
		"gpt-5.4-pro": "", "gpt-5.4-codex": "", "gpt-5.4:batch": "",
		"eu.anthropic.claude-opus-4-8":          "claude-opus-4-8",
		"global.anthropic.claude-opus-4-8-v1:0": "claude-opus-4-8",
		"claude-opus-4-8@20260501":              "claude-opus-4-8",
		"anthropic/claude-opus-4.8":             "claude-opus-4-8",
		"gemini-3.1-pro-preview":                "gemini-3.1-pro",
		"deepseek-v4-flash-0731":                "",
		"claude-opus-4-9":                       "<claude-opus-4-8", "claude-opus-4-7": "", "claude-opus-5": "",
		"grok-4.3": "<grok-4.20", "grok-4.7": "<grok-4.5",
	} {
		match, found := index.Match(NameOf("any", id))
		if found && match.Inherited {
			match.Row = "<" + match.Row
		}
		if match.Row != want {
			t.Errorf("%s matches %q, want %q", id, match.Row, want)
		}
	}
}

func FuzzANameMatchesItsOwnRow(f *testing.F) {
	for _, seed := range []string{
		"", ".", "-v1", "@", "a/", "eu.anthropic.claude-opus-4-8-v1:0", "deepseek.v3.2", "5p1", "-20260101",
		"1-", "\xff1.2",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, id string) {
		name := NameOf("", id)
		match, found := NewIndex([]string{id}).Match(name)
		testkit.Equal(t, []any{true, Match{Row: id}}, []any{found, match})
		if minor := name.Minor(); minor < 0 || minor >= 1 {
			t.Errorf("minor version %v", minor)
		}
	})
}
