package main

import (
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pi-auto/cmd/pi-auto/internal/serve"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router/subagent"
	"pi-auto/router/task"
)

// The extension cannot import from Go, so it repeats some names and numbers.
func TestTheExtensionsCopiesMatchGo(t *testing.T) {
	const quoted, method = `"([^"]*)"`, `(?m)^\t"?([\w.]+)"?:`
	script := sourcesIn(t, "../../hosts/pi/extension/*.ts")
	plugin := sourcesIn(t, "../../hosts/claude/plugin/hooks/protocol.ts")
	// copied returns each item in the first place that matches.
	copied := func(place, item string) []string {
		found := regexp.MustCompile(`(?s)` + place).FindStringSubmatch(script)
		if found == nil {
			t.Fatalf("nothing in the extension matches %s", place)
		}
		return captures(item, found[1])
	}
	declared := func(name string) []string { return copied(`(?:const|type) `+name+` =(.*?);`, quoted) }
	reader, server := sourcesIn(t, "../../hosts/pi/session/*.go"), sourcesIn(t, "internal/serve/*.go")

	for _, c := range []struct {
		name             string
		inGo, typeScript []string
	}{
		{"PROTOCOL_VERSION", []string{strconv.Itoa(serve.ProtocolVersion)}, copied(`PROTOCOL_VERSION =(.*?);`, `(\d+)`)},
		{"THINKING_LEVELS", model.NoLevel.Names(), declared("THINKING_LEVELS")},
		{"PROFILE_NAMES", task.Fast.Names(), declared("PROFILE_NAMES")},
		{"ProfileName", task.Fast.Names(), declared("ProfileName")},
		{"HOLD_ENTRY", captures(`\bholdEntry += `+quoted, reader), declared("HOLD_ENTRY")},
		{"RETRY_ENTRY", captures(`\bretryEntry += `+quoted, reader), declared("RETRY_ENTRY")},
		{"EDITING_TOOLS", captures(`\btool == `+quoted, reader), declared("EDITING_TOOLS")},
		{"the profiles of /model-policy", subagent.Balanced.Names(), copied(`const ARGUMENTS =(.*?);`, `"profile (.*?)"`)},
		{
			"TaskRouteErrorCode",
			sorted(captures(`\bCode = `+quoted, sourcesIn(t, "../../router/task/*.go"))),
			sorted(declared("TaskRouteErrorCode")),
		},
		{
			"the methods in Results",
			sorted(captures(`case `+quoted+`:\s+return call\(`, server)),
			sorted(append(copied(`interface Results \{(.*?)\n\}`, method), captures(`\t"(claude\.\w+)":`, plugin)...)),
		},
		{"the plugin's PROTOCOL_VERSION", []string{strconv.Itoa(serve.ProtocolVersion)}, captures(`VERSION = (\d+)`, plugin)},
		{
			"MODEL_KEYS",
			sorted(jsonKeys[model.Model]()),
			sorted(append(declared("MODEL_KEYS"), "compat", "scopedLevel")), // describePool adds these two
		},
		{"the keys of compat", jsonKeys[model.Compat](), copied(`pick\(model\.compat(.*?)\)`, quoted)},
	} {
		if len(c.inGo) == 0 || !slices.Equal(c.inGo, c.typeScript) {
			t.Errorf("%s: Go has %q, and the extension %q", c.name, c.inGo, c.typeScript)
		}
	}

	// The reader also takes whole files, so it knows more entries and keys than the extension sends.
	for _, name := range declared("NOTE_TYPES") {
		if !slices.Contains(captures(`\w+Entry += `+quoted, reader), name) {
			t.Errorf("NOTE_TYPES has %q, which the session reader does not know", name)
		}
	}
	for _, key := range slices.Concat(declared("ENTRY_KEYS"), declared("MESSAGE_KEYS")) {
		if !strings.Contains(reader, `case "`+key+`":`) {
			t.Errorf("the extension sends the key %q, which the session reader does not know", key)
		}
	}
}

// sourcesIn joins the files that match a glob, leaving out tests.
func sourcesIn(t *testing.T, glob string) string {
	paths, err := filepath.Glob(glob)
	testkit.Check(t, err)
	var text strings.Builder
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			text.WriteString(testkit.Read(t, path))
		}
	}
	return text.String()
}

func captures(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func sorted(list []string) []string { return slices.Sorted(slices.Values(list)) }

func jsonKeys[Struct any]() (keys []string) {
	for field := range reflect.TypeFor[Struct]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}
