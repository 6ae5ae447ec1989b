// Package codex reads the logs of Codex, and knows where they are and which models it can run.
//
// A log holds one thread: a session, a fork of one, or a subagent. Each line has a type and a payload. A request's
// tokens are in a record, which newer versions write, and in a count, which also has the thread's running total.
// Older forks replay their parent's counts under new times, so only the figures show that they are copies. No line
// holds a bill, so costs are at list price.
package codex

import (
	"path/filepath"

	"pi-auto/hosts/logs"
	"pi-auto/model"
	"pi-auto/pi/catalog"
)

const (
	// Provider serves Codex's models, unless a log names another.
	Provider = "openai"
	// Plan names its subscription, which says nothing of how another agent pays the same provider.
	Plan = "codex"
)

// Format is that of Codex's logs.
var Format = &logs.Format{
	Agent: "codex", Title: "Codex",
	Recognises: func(line *logs.Outline) bool {
		switch has := line.Has; line.Type {
		case "session_meta", "turn_context", "response_item", "event_msg", "token_usage_record":
			return has["payload"]
		default: // the header of the first versions, which logged no tokens
			return !has["type"] && has["id"] && has["timestamp"] && has["instructions"]
		}
	},
	NewParser: func(sumsOnly bool) logs.Parser { return &parser{entry: entry{sumsOnly: sumsOnly}} },
	Join:      join,
}

// LogDirs returns the folders in which Codex may keep a user's logs.
func LogDirs(home string, getenv func(string) string) []string {
	dir := getenv("CODEX_HOME")
	switch {
	case dir == "" && home == "":
		return nil
	case dir == "":
		dir = filepath.Join(home, ".codex")
	}
	return []string{filepath.Join(dir, "sessions"), filepath.Join(dir, "archived_sessions")}
}

// Models returns those that Codex can run. They are what Pi can run on a Codex subscription.
func Models() []model.Model {
	models := catalog.Models(func(provider string) bool { return provider == "openai-codex" })
	for i := range models {
		models[i].Provider = Provider
	}
	return models
}
