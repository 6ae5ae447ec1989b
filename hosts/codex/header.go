package codex

import (
	"cmp"

	"pi-auto/hosts/logs"
	"pi-auto/internal/jsonscan"
	"pi-auto/transcript"
)

// A header is what a log's first session_meta says of its thread. Later ones are copies, or mark a resume.
type header struct {
	id, forkedFrom string
	// parent is the thread that started a subagent.
	parent        string
	provider, cwd string
	// run is nil unless the thread is a subagent's.
	run          *transcript.Run
	instructions int
	// ownFrom is the ordinal of the first line that is not copied from the parent.
	ownFrom int
	// continues is set if the thread's history lies in another log.
	continues bool
}

func readHeader(payload []byte) (h header) {
	c := jsonscan.Over(payload)
	for key := range c.Fields() {
		switch string(key) {
		case "id":
			h.id = c.Text().String()
		case "forked_from_id":
			h.forkedFrom = c.Text().String()
		case "parent_thread_id":
			h.parent = cmp.Or(c.Text().String(), h.parent)
		case "model_provider":
			h.provider = c.Text().String()
		case "cwd":
			h.cwd = c.Text().String()
		case "subagent_history_start_ordinal":
			h.ownFrom = c.Count()
		case "history_base":
			h.continues = c.Peek() == '{'
		case "base_instructions":
			for range c.Field("text") {
				h.instructions = logs.Chars(c.Text())
			}
		case "source":
			for range c.Field("subagent") {
				h.readSubagent(&c)
			}
		}
	}
	return h
}

// readSubagent takes "review", {"other": "guardian"} or {"thread_spawn": {…}}.
func (h *header) readSubagent(c *jsonscan.Cursor) {
	h.run = &transcript.Run{}
	if c.Peek() == '"' {
		h.run.Agent = c.Text().String()
		return
	}
	for kind := range c.Fields() {
		if string(kind) == "other" {
			// Codex starts these itself, on a model that it chooses.
			h.run.Agent, h.run.Named = c.Text().String(), true
			continue
		}
		var role, path string
		for key := range c.Fields() {
			switch string(key) {
			case "parent_thread_id":
				h.parent = cmp.Or(c.Text().String(), h.parent)
			case "agent_role":
				role = c.Text().String()
			case "agent_path":
				path = c.Text().String()
			}
		}
		h.run.Agent = cmp.Or(role, path)
	}
}
