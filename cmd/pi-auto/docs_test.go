package main

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"pi-auto/internal/testkit"
)

var (
	shellBlock  = regexp.MustCompile("(?s)```sh\n(.*?)```")
	commandLine = regexp.MustCompile(`(?m)^(?:pi-auto|go run ./cmd/pi-auto)( .*)`)
	// A config's first line is a comment with its path in the agent folder.
	configBlock = regexp.MustCompile("(?s)```jsonc\n(// (\\S+)\n.*?)```")
	link        = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
)

func manual(t *testing.T) map[string]string {
	paths, err := filepath.Glob("../../docs/*.md")
	testkit.Check(t, err)
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md", "../../CHANGELOG.md", "../../CONTRIBUTING.md") {
		pages[path] = testkit.Read(t, path)
	}
	return pages
}

// Each page becomes a script that runs its commands in order, then loads its configs.
func TestTheManualsExamplesWork(t *testing.T) {
	dir, examplesFound := t.TempDir(), 0
	for path, page := range manual(t) {
		script, archive := "symlink examples -> "+examples+"\nenv PI_CODING_AGENT_SESSION_DIR=$SESSIONS\n", ""
		for _, block := range shellBlock.FindAllStringSubmatch(page, -1) {
			for _, command := range commandLine.FindAllStringSubmatch(block[1], -1) {
				script += "exec pi-auto" + strings.ReplaceAll(command[1], `"`, "'") + "\n"
				examplesFound++
			}
		}
		for _, config := range configBlock.FindAllStringSubmatch(page, -1) {
			archive += "-- configs/" + config[2] + " --\n" + config[1]
		}
		if archive != "" {
			// A file's errors name its line; warnings about the pool do not.
			script += "env PI_CODING_AGENT_DIR=$WORK/configs\nexec pi-auto status\n! stdout 'json:\\d'\nexec pi-auto task " +
				"status\n! stdout 'json:\\d'\n"
		}
		testkit.Write(t, filepath.Join(dir, filepath.Base(path)+".txtar"), script+archive)
	}
	testkit.Equal(t, true, examplesFound > 25)
	testscript.Run(t, testscript.Params{Dir: dir, Setup: setUp})
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	notInAnchor := regexp.MustCompile(`[^a-z0-9\n# -]`)
	for path, page := range manual(t) {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			name := cmp.Or(match[1], filepath.Base(path))
			target, err := os.ReadFile(filepath.Join(filepath.Dir(path), name))
			headings := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(string(target)), ""), " ", "-")
			if err != nil || match[2] != "" && !strings.Contains(headings, "#-"+match[2]+"\n") {
				t.Errorf("%s has a broken link: %s", path, match[0])
			}
		}
	}
}

func TestEverySettingIsInTheManual(t *testing.T) {
	page := testkit.Read(t, "../../docs/settings.md")
	var visit func(schema any)
	visit = func(schema any) {
		switch schema := schema.(type) {
		case []any:
			for _, choice := range schema {
				visit(choice)
			}
		case map[string]any:
			properties, _ := schema["properties"].(map[string]any)
			for key := range properties {
				if key != "router" && !strings.Contains(page, "`"+key+"`") {
					t.Errorf("settings.md lacks %s", key)
				}
			}
			for _, inner := range schema {
				visit(inner)
			}
		}
	}
	var schema any
	testkit.Check(t, json.Unmarshal([]byte(testkit.Read(t, "../../model-router.schema.json")), &schema))
	visit(schema)
}
