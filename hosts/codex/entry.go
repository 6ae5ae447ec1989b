package codex

import (
	"bytes"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/hosts/logs"
	"pi-auto/internal/jsonscan"
)

type text = jsonscan.Text

// An entry is what is needed of one line, whatever its type. Its texts point into the line.
type entry struct {
	// sumsOnly leaves out what was said. It outlasts the line.
	sumsOnly bool

	kind, timestamp text
	ordinal         int
	// payload is the payload as it is written, and event is its own type.
	payload []byte
	event   text

	// Settings.
	model, effort, tier text

	// A message, or a tool's call or output. said is its last text.
	role, tool, said text
	size             difficulty.Content
	// item is the type of what an item_completed event is about.
	item               text
	succeeded, trigger bool

	// Usage. total is the thread's so far.
	response    text
	last, total tokens
	limited     bool
}

// tokens are as Codex counts them: input includes the cache's, and output includes reasoning.
type tokens struct{ input, cached, written, output, reasoning int }

func (t tokens) usage() costs.Usage {
	input := logs.Tokens(t.input)
	read := min(t.cached, input)
	written := min(t.written, input-read)
	return costs.Usage{Input: input - read - written, CacheRead: read, CacheWrite: written, Output: logs.Tokens(t.output)}
}

// read fills the entry from a line, and reports whether the line is whole.
func (e *entry) read(line []byte) bool {
	*e = entry{sumsOnly: e.sumsOnly}
	c := jsonscan.Over(line)
	for key := range c.Fields() {
		switch string(key) {
		case "type":
			e.kind = c.Text()
		case "timestamp":
			e.timestamp = c.Text()
		case "ordinal":
			e.ordinal = c.Count()
		case "payload":
			// An item holds no usage, and its type alone says where it falls among the requests.
			if e.sumsOnly && e.kind.Is("response_item") && logs.Skippable(line) && e.readType(c) {
				return true
			}
			start := c.Offset()
			e.readPayload(&c)
			e.payload = line[start:c.Offset()]
		}
	}
	return c.Whole()
}

// readType reads the type of a payload that is a tool's output or reasoning, from a copy of the cursor.
func (e *entry) readType(c jsonscan.Cursor) (found bool) {
	for range c.Field("type") {
		e.event = c.Text()
		break
	}
	return e.isOutput() || e.event.Is("reasoning")
}

func (e *entry) isOutput() bool { return bytes.HasSuffix(e.event, []byte("_output")) }

func (e *entry) readPayload(c *jsonscan.Cursor) {
	for key := range c.Fields() {
		switch string(key) {
		case "type":
			e.event = c.Text()
		case "role":
			e.role = c.Text()
		case "name":
			e.tool = c.Text()
		case "content", "output", "message":
			e.readContent(c)
		case "item":
			e.readItem(c)
		case "success":
			e.succeeded = c.Bool()
		case "trigger_turn":
			e.trigger = c.Bool()
		case "response_id", "compaction_response_id":
			e.response = c.Text()
		case "usage":
			e.last = readTokens(c)
		case "info":
			e.readInfo(c)
		case "rate_limits":
			for window := range c.Fields() {
				e.limited = e.limited || (string(window) == "primary" || string(window) == "secondary") && c.Peek() == '{'
			}
		case "thread_settings":
			for setting := range c.Fields() {
				e.readSetting(c, setting)
			}
		default:
			e.readSetting(c, key)
		}
	}
}

func (e *entry) readSetting(c *jsonscan.Cursor, key []byte) {
	switch string(key) {
	case "model":
		e.model = c.Text()
	case "effort", "reasoning_effort":
		e.effort = c.Text()
	case "service_tier":
		e.tier = c.Text()
	}
}

// readContent takes a string or a list of parts.
func (e *entry) readContent(c *jsonscan.Cursor) {
	// A reply's size is known from its tokens.
	if e.sumsOnly || e.role.Is("assistant") || e.kind.Is("event_msg") && e.event.Is("agent_message") {
		return
	}
	if c.Peek() == '"' {
		e.addText(c.Text())
		return
	}
	for range c.Items() {
		for key := range c.Fields() {
			switch string(key) {
			case "text":
				e.addText(c.Text())
			case "image_url":
				e.size.Images++
			}
		}
	}
}

func (e *entry) addText(said text) { e.said, e.size.Chars = said, e.size.Chars+logs.RoughChars(said) }

func (e *entry) readItem(c *jsonscan.Cursor) {
	for key := range c.Fields() {
		switch string(key) {
		case "type":
			e.item = c.Text()
		case "content":
			e.readContent(c)
		case "status":
			e.succeeded = c.Text().Is("completed")
		}
	}
}

func (e *entry) readInfo(c *jsonscan.Cursor) {
	for key := range c.Fields() {
		switch string(key) {
		case "last_token_usage":
			e.last = readTokens(c)
		case "total_token_usage":
			e.total = readTokens(c)
		}
	}
}

func readTokens(c *jsonscan.Cursor) (t tokens) {
	for key := range c.Fields() {
		switch string(key) {
		case "input_tokens":
			t.input = c.Count()
		case "cached_input_tokens":
			t.cached = c.Count()
		case "cache_write_input_tokens":
			t.written = c.Count()
		case "output_tokens":
			t.output = c.Count()
		case "reasoning_output_tokens":
			t.reasoning = c.Count()
		}
	}
	return t
}
