package pi

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"pi-auto/internal/files"
	"pi-auto/model"
	"pi-auto/router/subagent"
)

type agentSettings struct {
	Subagents struct {
		DefaultModel   string `json:"defaultModel"`
		AgentOverrides map[string]struct {
			Model    any `json:"model"`
			Thinking any `json:"thinking"`
		} `json:"agentOverrides"`
	} `json:"subagents"`
}

// Agents returns a look-up in the user's definitions and settings, and in those of a project, which may be "".
// It passes over what it cannot read.
func (f Folder) Agents(project string) func(name string) subagent.Definition {
	var settings agentSettings
	defined := map[string]map[string]string{}
	_ = f.read("settings.json", &settings)
	readDefinitions(f.Path("agents"), defined)
	if project != "" {
		own := Folder{Dir: filepath.Join(project, f.ProjectDir())}
		_ = own.read("settings.json", &settings)
		readDefinitions(filepath.Join(project, ".agents"), defined)
		readDefinitions(own.Path("agents"), defined)
	}
	return func(name string) subagent.Definition {
		fields, override := defined[name], settings.Subagents.AgentOverrides[name]
		named, _ := override.Model.(string)
		named = cmp.Or(named, fields["model"], settings.Subagents.DefaultModel)
		level, _ := override.Thinking.(string)
		tools := strings.FieldsFunc(fields["tools"], func(r rune) bool { return strings.ContainsRune("[], ", r) })
		return subagent.Definition{
			Name: name, Description: fields["description"], Tools: tools,
			OwnModel: named != "" && named != "inherit",
			Level:    model.LevelNamed(cmp.Or(level, fields["thinking"])),
		}
	}
}

func readDefinitions(dir string, into map[string]map[string]string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".md" && filepath.Base(path) != "SKILL.md" {
			text, _, _ := files.ReadIfPresent(filepath.Join(dir, path), settingsLimit)
			if fields := frontmatter(string(text)); fields["name"] != "" {
				into[fields["name"]] = fields
			}
		}
		return nil
	})
}

// frontmatter reads the "key: value" lines at the top of a Markdown file. An indented line goes on with the last value.
func frontmatter(text string) map[string]string {
	fields, last := map[string]string{}, ""
	rest, opened := strings.CutPrefix(text, "---")
	block, _, closed := strings.Cut(rest, "\n---")
	if !opened || !closed {
		return nil
	}
	for line := range strings.Lines(block) {
		if line[0] == ' ' || line[0] == '\t' {
			fields[last] = strings.TrimSpace(fields[last] + " " + strings.TrimSpace(line))
		} else if key, value, found := strings.Cut(line, ":"); found {
			last, fields[key] = key, strings.Trim(value, " \t\r\n\"'>|")
		}
	}
	return fields
}
