// Package session reads Pi's session files as transcripts.
//
// A file has one JSON entry on each line, after a header. The extension sends the entries of a live session
// in the same shape, so live routing and replays count the same sizes.
package session

import (
	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/hosts/logs"
	"pi-auto/internal/jsonscan"
	"pi-auto/transcript"
)

type text = jsonscan.Text

// An entry is what is needed of one line. Its texts point into the line.
type entry struct {
	// sumsOnly leaves out what was said. It outlasts the line.
	sumsOnly bool

	kind, id, parent, timestamp text
	// root is set if the entry says that it has no parent.
	root bool
	// size is how much the entry adds to a model's context.
	size difficulty.Content

	// The header.
	parentSession, branchedFrom, cwd text
	// A message and an entry of another kind both have these, at different depths.
	settings
	message message

	purpose, firstKept, target, customType text
	firstKeptIndex                         int
	data                                   []byte
}

// settings say which model ran, and what it used.
type settings struct {
	provider, model, level text
	billed                 bool
	usage                  costs.Usage
	bill                   transcript.Bill
}

type message struct {
	settings
	role, tool, stopReason text
	failed, excluded       bool
	unixMilli              float64
	// texts are those of its blocks, and sections the parts of a system prompt.
	texts, sections []text
	// tools is the list of tools that it adds, and launches the arguments of its calls for subagents.
	tools    []byte
	launches [][]byte
}

// read fills the entry from a line, reusing its storage.
func (e *entry) read(line []byte) error {
	if hasTooManyParts(line) {
		return errTooManyParts
	}
	*e = entry{sumsOnly: e.sumsOnly, message: message{texts: e.message.texts[:0]}}
	var given *difficulty.Content
	hasMessage := false
	c := jsonscan.Over(line)
	for key := range c.Fields() {
		switch string(key) {
		case "type":
			e.kind = c.Text()
		case "id":
			e.id = c.Text()
		case "parentId":
			e.parent = c.Text()
			e.root = e.parent == nil
		case "timestamp":
			e.timestamp = c.Text()
		case "message":
			hasMessage = true
			e.readMessage(&c)
		case "size":
			given = readSize(&c)
		case "parentSession":
			e.parentSession = c.Text()
		case "branchedFrom":
			e.branchedFrom = c.Text()
		case "cwd":
			e.cwd = c.Text()
		case "kind":
			e.purpose = c.Text()
		case "summary":
			e.count(c.Text())
		case "firstKeptEntryId":
			e.firstKept = c.Text()
		case "firstKeptEntryIndex":
			e.firstKeptIndex = int(c.Number())
		case "targetId":
			e.target = c.Text()
		case "content":
			e.readAnyContent(c.Raw())
		case "replacement": // of an edited message. With none, the message is hidden.
			for range c.Field("content") {
				e.readAnyContent(c.Raw())
			}
		case "customType":
			e.customType = c.Text()
		case "data":
			e.data = c.Raw()
		default:
			e.settings.read(&c, key)
		}
	}
	if given != nil {
		e.size = *given
	}
	if !c.Whole() || c.Mistyped() || e.kind.Is("message") && !hasMessage {
		return logs.ErrTorn
	}
	return nil
}

// readSize reads what the extension sends in place of text that is not a prompt.
func readSize(c *jsonscan.Cursor) *difficulty.Content {
	if c.Peek() == 'n' {
		return nil
	}
	var size difficulty.Content
	for key := range c.Fields() {
		switch string(key) {
		case "chars":
			size.Chars = min(c.Count(), int(logs.LineLimit))
		case "images":
			size.Images = min(c.Count(), int(logs.LineLimit))
		}
	}
	return &size
}

func (e *entry) readMessage(c *jsonscan.Cursor) {
	m := &e.message
	for key := range c.Fields() {
		switch string(key) {
		case "role":
			m.role = c.Text()
		case "content":
			e.readContent(c)
		case "toolName":
			m.tool = c.Text()
		case "isError":
			m.failed = c.Bool()
		case "stopReason":
			m.stopReason = c.Text()
		case "timestamp":
			m.unixMilli = c.Number()
		case "command", "output":
			e.count(c.Text())
		case "excludeFromContext":
			m.excluded = c.Bool()
		case "sections":
			for range c.Fields() {
				m.sections = append(m.sections, e.count(c.Text()))
			}
		case "toolsAdded":
			m.tools = e.countJSON(c.Raw())
		default:
			m.read(c, key)
		}
	}
}

// readContent takes a string or a list of blocks.
func (e *entry) readContent(c *jsonscan.Cursor) {
	if c.Peek() == '"' {
		e.addText(c.Text())
		return
	}
	for range c.Items() {
		e.readBlock(c)
	}
}

// readAnyContent is for what other extensions write, where an odd shape has no size and is no error.
func (e *entry) readAnyContent(content []byte) {
	c := jsonscan.Over(content)
	e.readContent(&c)
}

func (e *entry) readBlock(c *jsonscan.Cursor) {
	var name, arguments []byte
	for key := range c.Fields() {
		switch string(key) {
		case "type":
			if c.Text().Is("image") {
				e.size.Images++
			}
		case "text":
			e.addText(c.Text())
		case "thinking":
			e.count(c.Text())
		case "name":
			name = e.count(c.Text())
		case "arguments":
			arguments = e.countJSON(c.Raw())
		}
	}
	if string(name) == launchTool {
		e.message.launches = append(e.message.launches, arguments)
	}
}

func (e *entry) addText(said text) {
	if len(said) > 0 && !e.sumsOnly {
		e.message.texts = append(e.message.texts, e.count(said))
	}
}

// count adds a text to the entry's size, and returns it.
func (e *entry) count(said text) text {
	if !e.sumsOnly {
		e.size.Chars += logs.Chars(said)
	}
	return said
}

// countJSON is count for a value that a model reads as it is written.
func (e *entry) countJSON(value []byte) []byte {
	if !e.sumsOnly {
		e.size.Chars += difficulty.Text(value).Chars
	}
	return value
}

func (s *settings) read(c *jsonscan.Cursor, key []byte) {
	switch string(key) {
	case "provider":
		s.provider = c.Text()
	case "model":
		s.model = c.Text()
	case "thinkingLevel":
		s.level = c.Text()
	case "usage":
		s.billed = c.Peek() == '{'
		s.usage, s.bill = readUsage(c)
	}
}

func (s *settings) modelKey() string { return s.provider.String() + "/" + s.model.String() }

func readUsage(c *jsonscan.Cursor) (u costs.Usage, bill transcript.Bill) {
	for key := range c.Fields() {
		switch string(key) {
		case "input":
			u.Input = logs.Tokens(c.Count())
		case "output":
			u.Output = logs.Tokens(c.Count())
		case "cacheRead":
			u.CacheRead = logs.Tokens(c.Count())
		case "cacheWrite":
			u.CacheWrite = logs.Tokens(c.Count())
		case "cacheWrite1h":
			u.LongWrite = c.Count()
		case "cost":
			bill = readBill(c)
		}
	}
	u.LongWrite = min(u.LongWrite, u.CacheWrite)
	return u, bill
}

// readBill takes an absurd amount for none, so that it cannot swamp a sum.
func readBill(c *jsonscan.Cursor) (bill transcript.Bill) {
	for key := range c.Fields() {
		switch string(key) {
		case "input":
			bill.Input = costs.OrUnknown(c.Number())
		case "output":
			bill.Output = costs.OrUnknown(c.Number())
		case "cacheRead":
			bill.CacheRead = costs.OrUnknown(c.Number())
		case "cacheWrite":
			bill.CacheWrite = costs.OrUnknown(c.Number())
		case "total":
			bill.Total = costs.OrUnknown(c.Number())
		}
	}
	return bill
}

// unixMilli prefers a message's own time, which for a reply is when its request began.
func (e *entry) unixMilli() int64 {
	if own := e.message.unixMilli; own > 1e11 && own < 1e14 { // the years 1973 to 5138
		return int64(own)
	}
	return logs.UnixMilli(e.timestamp)
}
