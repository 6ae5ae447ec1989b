package claude

import (
	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/hosts/logs"
	"pi-auto/internal/jsonscan"
)

type text = jsonscan.Text

// An entry is what is needed of one line. Its texts point into the line.
type entry struct {
	// sumsOnly leaves out what was said. It outlasts the line.
	sumsOnly bool

	kind, subtype, uuid, parent, timestamp text
	session, cwd, effort                   text
	// root is set if the entry says that it has no parent.
	root bool
	// sidechain marks a subagent's entry, and agent is that subagent's id.
	sidechain        bool
	agent, agentType text
	// injected marks a user message that Claude Code wrote.
	injected bool

	// The message, or the attachment.
	id, model text
	usage     usage
	size      difficulty.Content
	texts     []text
	calls     []call
	results   []result

	attachment, commandMode text
	// nested is a subagent's entry inside this one, and launch the id of the call that started the subagent.
	nested []byte
	launch text
}

type usage struct {
	costs.Usage
	fast bool
}

type call struct {
	id, tool text
	input    []byte
}

type result struct {
	call   text
	failed bool
}

// read fills the entry from a line, reusing its storage, and reports whether the line is whole.
func (e *entry) read(line []byte) bool {
	*e = entry{sumsOnly: e.sumsOnly, texts: e.texts[:0], calls: e.calls[:0], results: e.results[:0]}
	c := jsonscan.Over(line)
	for key := range c.Fields() {
		switch string(key) {
		case "type":
			e.kind = c.Text()
		case "subtype":
			e.subtype = c.Text()
		case "uuid":
			e.uuid = c.Text()
		case "parentUuid":
			e.parent = c.Text()
			e.root = e.parent == nil
		case "timestamp":
			e.timestamp = c.Text()
		case "sessionId":
			e.session = c.Text()
		case "cwd":
			e.cwd = c.Text()
		case "effort":
			e.effort = c.Text()
		case "isSidechain":
			e.sidechain = c.Bool()
		case "agentId":
			e.agent = c.Text()
		case "attributionAgent":
			e.agentType = c.Text()
		case "isMeta", "isCompactSummary":
			e.injected = c.Bool() || e.injected
		case "parentToolUseID":
			e.launch = c.Text()
		case "message":
			// Sums need a user's entry only for the facts that any entry gives, and a reply repeats those.
			if e.sumsOnly && e.kind.Is("user") && logs.Skippable(line) {
				e.kind, e.uuid = nil, nil
				return true
			}
			e.readMessage(&c)
		case "attachment":
			e.readAttachment(&c)
		case "data":
			e.readProgress(&c)
		}
	}
	return c.Whole()
}

func (e *entry) readMessage(c *jsonscan.Cursor) {
	for key := range c.Fields() {
		switch string(key) {
		case "id":
			e.id = c.Text()
		case "model":
			e.model = c.Text()
		case "usage":
			e.usage = readUsage(c)
		case "content":
			e.readContent(c, false)
		}
	}
}

func (e *entry) readAttachment(c *jsonscan.Cursor) {
	for key := range c.Fields() {
		switch string(key) {
		case "type":
			e.attachment = c.Text()
		case "commandMode":
			e.commandMode = c.Text()
		case "prompt":
			e.readContent(c, false)
		case "sent", "came": // a side call's request and its reply
			e.readMessage(c)
		}
	}
}

func (e *entry) readProgress(c *jsonscan.Cursor) {
	for key := range c.Fields() {
		switch string(key) {
		case "agentId":
			e.agent = c.Text()
		case "message":
			e.nested = c.Raw()
		}
	}
}

// readContent takes a string or a list of blocks. Of a tool result's own blocks only the size is kept.
func (e *entry) readContent(c *jsonscan.Cursor, inResult bool) {
	if c.Peek() == '"' {
		e.addText(c.Text(), inResult)
		return
	}
	for range c.Items() {
		e.readBlock(c, inResult)
	}
}

func (e *entry) addText(said text, inResult bool) {
	if e.sumsOnly {
		return
	}
	if e.size.Chars += logs.RoughChars(said); !inResult && len(e.texts) < mostBlocks {
		e.texts = append(e.texts, said)
	}
}

// No real message has this many blocks of a kind. Each takes more memory than its text, so more are not kept.
const mostBlocks = 1_000

func (e *entry) readBlock(c *jsonscan.Cursor, inResult bool) {
	var (
		kind     text
		asCall   call
		asResult result
	)
	for key := range c.Fields() {
		switch string(key) {
		case "type":
			kind = c.Text()
		case "text":
			e.addText(c.Text(), inResult)
		case "content":
			if !inResult {
				e.readContent(c, true)
			}
		case "id":
			asCall.id = c.Text()
		case "name":
			asCall.tool = c.Text()
		case "input":
			asCall.input = c.Raw()
		case "tool_use_id":
			asResult.call = c.Text()
		case "is_error":
			asResult.failed = c.Bool()
		}
	}
	switch {
	case kind.Is("image"):
		e.size.Images++
	case kind.Is("tool_use") && len(e.calls) < mostBlocks:
		e.calls = append(e.calls, asCall)
	case kind.Is("tool_result") && len(e.results) < mostBlocks:
		e.results = append(e.results, asResult)
	}
}

func readUsage(c *jsonscan.Cursor) (u usage) {
	for key := range c.Fields() {
		switch string(key) {
		case "input_tokens":
			u.Input = logs.Tokens(c.Count())
		case "output_tokens":
			u.Output = logs.Tokens(c.Count())
		case "cache_read_input_tokens":
			u.CacheRead = logs.Tokens(c.Count())
		case "cache_creation_input_tokens":
			u.CacheWrite = logs.Tokens(c.Count())
		case "cache_creation":
			for range c.Field("ephemeral_1h_input_tokens") {
				u.LongWrite = logs.Tokens(c.Count())
			}
		case "speed":
			u.fast = c.Text().Is("fast")
		}
	}
	u.LongWrite = min(u.LongWrite, u.CacheWrite)
	return u
}
