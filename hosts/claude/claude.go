// Package claude reads the logs of Claude Code, and knows where they are and which models it can run.
//
// A log's entries belong to threads: the session's own, and one for each subagent. A subagent's thread has a file
// of its own or, in older versions, lies among the session's entries. One reply is written as several entries,
// which share a message id and repeat its usage. A fork copies entries with their ids. Side calls, such as
// compactions, are in a record beside the subagents' files. No entry holds a bill, so costs are at list price.
//
// Claude Code calls its format internal. So whatever is not known here is skipped.
package claude

import (
	"cmp"
	"path/filepath"

	"pi-auto/hosts/logs"
	"pi-auto/model"
	"pi-auto/pi/catalog"
)

const (
	// Provider serves Claude Code's models.
	Provider = "anthropic"
	// Plan names its subscription, which says nothing of how another agent pays the same provider.
	Plan = "claude-code"
)

// Format is that of Claude Code's logs, which have no header.
var Format = &logs.Format{
	Agent: "claude", Title: "Claude Code",
	Recognises: func(line *logs.Outline) bool {
		has := line.Has
		return has["type"] && (has["sessionId"] || has["parentUuid"] || has["leafUuid"]) ||
			line.Type == "file-history-snapshot"
	},
	NewParser: func(sumsOnly bool) logs.Parser { return &parser{entry: entry{sumsOnly: sumsOnly}} },
	Join:      join,
}

// LogDirs returns the folders in which Claude Code may keep a user's logs.
func LogDirs(home string, getenv func(string) string) []string {
	if moved := getenv("CLAUDE_CONFIG_DIR"); moved != "" {
		return []string{filepath.Join(moved, "projects")}
	}
	if home == "" {
		return nil
	}
	config := cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	return []string{filepath.Join(home, ".claude", "projects"), filepath.Join(config, "claude", "projects")}
}

// Models returns those that Claude Code can run.
func Models() []model.Model {
	return catalog.Models(func(provider string) bool { return provider == Provider })
}
