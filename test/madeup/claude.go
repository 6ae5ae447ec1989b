package madeup

import (
	"fmt"
	"maps"
	"time"

	"pi-auto/costs"
)

// A Claude is the text of a log in Claude Code's format.
type Claude struct {
	Log
	Model string
	// Common has the fields that every entry gets.
	Common Object
	// Leaf is the uuid of the entry that the next one follows.
	Leaf string

	name    string
	entries int
}

// NewClaude starts a session on Claude Opus 4.6, whose id is name.
func NewClaude(name string, start time.Time) *Claude {
	common := Object{"sessionId": name, "cwd": "/made/up", "isSidechain": false}
	return &Claude{Now: start, Model: "claude-opus-4-6", Common: common, name: name}
}

// Subagent starts the log of one of the session's subagents.
func (c *Claude) Subagent(id string) *Claude {
	run := NewClaude(id, c.Now)
	run.Common["sessionId"], run.Common["isSidechain"], run.Common["agentId"] = c.name, true, id
	return run
}

// Entry adds an entry after the leaf.
func (c *Claude) Entry(kind string, entry Object) *Claude {
	c.entries++
	uuid := fmt.Sprintf("%s-%d", c.name, c.entries)
	entry["type"], entry["uuid"], entry["parentUuid"], entry["timestamp"] = kind, uuid, nil, c.tick()
	if c.Leaf != "" {
		entry["parentUuid"] = c.Leaf
	}
	maps.Copy(entry, c.Common)
	c.Line(entry)
	c.Leaf = uuid
	return c
}

// Say adds a user message, whose content is a string or a list of blocks.
func (c *Claude) Say(content any) *Claude {
	return c.Entry("user", Object{"message": Object{"role": "user", "content": content}})
}

// Reply adds one entry of the reply that has that id.
func (c *Claude) Reply(id string, u costs.Usage, blocks ...Object) *Claude {
	message := Object{"id": id, "role": "assistant", "model": c.Model, "content": blocks, "usage": ClaudeUsage(u)}
	return c.Entry("assistant", Object{"message": message})
}

// ClaudeUsage returns usage as Anthropic reports it.
func ClaudeUsage(u costs.Usage) Object {
	return Object{
		"input_tokens": u.Input, "output_tokens": u.Output,
		"cache_read_input_tokens": u.CacheRead, "cache_creation_input_tokens": u.CacheWrite,
		"cache_creation": Object{"ephemeral_1h_input_tokens": u.LongWrite},
	}
}
