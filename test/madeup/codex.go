package madeup

import (
	"maps"
	"time"

	"pi-auto/costs"
)

// A Codex is the text of a log in Codex's format.
type Codex struct {
	Log
	// Total is the thread's tokens so far, and Limits what each count says of the plan.
	Total  costs.Usage
	Limits Object

	lines int
}

// NewCodex starts a thread on GPT-5.5, with any more fields for its header.
func NewCodex(id string, start time.Time, more Object) *Codex {
	header := Object{"id": id, "cwd": "/made/up", "model_provider": "openai", "source": "cli"}
	maps.Copy(header, more)
	c := &Codex{Now: start}
	return c.Entry("session_meta", header).Entry("turn_context", Object{"model": "gpt-5.5"})
}

// Entry adds a line.
func (c *Codex) Entry(kind string, payload Object) *Codex {
	c.Line(Object{"timestamp": c.tick(), "ordinal": c.lines, "type": kind, "payload": payload})
	c.lines++
	return c
}

// Say adds a prompt: the message that the model reads, and then its event.
func (c *Codex) Say(text string) *Codex {
	c.Entry("response_item", Object{"type": "message", "role": "user", "content": []Object{{"text": text}}})
	return c.Entry("event_msg", Object{"type": "user_message", "message": text})
}

// Call adds a call to a tool, and its output.
func (c *Codex) Call(tool, output string) *Codex {
	c.Entry("response_item", Object{"type": "function_call", "name": tool})
	return c.Entry("response_item", Object{"type": "function_call_output", "output": output})
}

// Count adds a request's tokens to the total, and logs both.
func (c *Codex) Count(u costs.Usage) *Codex {
	t := &c.Total
	t.Input, t.Output = t.Input+u.Input, t.Output+u.Output
	t.CacheRead, t.CacheWrite = t.CacheRead+u.CacheRead, t.CacheWrite+u.CacheWrite
	return c.Recount(u)
}

// Recount logs a request's tokens with the total as it stands.
func (c *Codex) Recount(u costs.Usage) *Codex {
	info := Object{"last_token_usage": codexUsage(u), "total_token_usage": codexUsage(c.Total)}
	return c.Entry("event_msg", Object{"type": "token_count", "info": info, "rate_limits": c.Limits})
}

// Record logs a request's tokens as newer versions do.
func (c *Codex) Record(response string, u costs.Usage) *Codex {
	return c.Entry("token_usage_record", Object{"response_id": response, "usage": codexUsage(u)})
}

func codexUsage(u costs.Usage) Object {
	return Object{
		"input_tokens": u.Prompt(), "cached_input_tokens": u.CacheRead, "cache_write_input_tokens": u.CacheWrite,
		"output_tokens": u.Output,
	}
}
