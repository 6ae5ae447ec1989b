// Package session reads Pi's session files as transcripts.
//
// A file has one JSON entry on each line, after a header. The extension sends the entries of a live session
// in the same shape, so live routing and replays count the same sizes.
package session

import (
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	json "github.com/goccy/go-json"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/hosts/logs"
	"pi-auto/transcript"
)

// An entry is one line of a session. The extension sends the same shape, with
// a size in place of text that is not a prompt.
type entry struct {
	Type      string  `json:"type"`
	ID        string  `json:"id"`
	ParentID  *string `json:"parentId"`
	Timestamp string  `json:"timestamp"`

	Message message             `json:"message"`
	Size    *difficulty.Content `json:"size"`

	ParentSession       string          `json:"parentSession"`
	Cwd                 string          `json:"cwd"`
	Kind                string          `json:"kind"`
	Provider            string          `json:"provider"`
	Model               string          `json:"model"`
	BranchedFrom        string          `json:"branchedFrom"`
	ThinkingLevel       string          `json:"thinkingLevel"`
	Summary             string          `json:"summary"`
	FirstKeptEntryID    string          `json:"firstKeptEntryId"`
	FirstKeptEntryIndex int             `json:"firstKeptEntryIndex"`
	TargetID            string          `json:"targetId"`
	Replacement         *replacement    `json:"replacement"`
	Usage               *usage          `json:"usage"`
	Content             json.RawMessage `json:"content"`
	CustomType          string          `json:"customType"`
	Data                json.RawMessage `json:"data"`
}

// A replacement is the new content of an edited message. With none, the message is hidden.
type replacement struct {
	Content json.RawMessage `json:"content"`
}

type message struct {
	Role          string  `json:"role"`
	Content       []block `json:"content"`
	Provider      string  `json:"provider"`
	Model         string  `json:"model"`
	ThinkingLevel string  `json:"thinkingLevel"`
	ToolName      string  `json:"toolName"`
	IsError       bool    `json:"isError"`
	StopReason    string  `json:"stopReason"`
	Timestamp     float64 `json:"timestamp"`
	Usage         *usage  `json:"usage"`

	Command            string            `json:"command"`
	Output             string            `json:"output"`
	ExcludeFromContext bool              `json:"excludeFromContext"`
	Sections           map[string]string `json:"sections"`
	ToolsAdded         rawLength         `json:"toolsAdded"`
}

type block struct {
	Type      string    `json:"type"`
	Text      string    `json:"text"`
	Thinking  string    `json:"thinking"`
	Name      string    `json:"name"`
	Arguments rawLength `json:"arguments"`
}

// rawLength stands for a JSON value of which only the size matters.
type rawLength int

func (n *rawLength) UnmarshalJSON(value []byte) error {
	*n = rawLength(utf8.RuneCount(value))
	return nil
}

type usage struct {
	Input      float64         `json:"input"`
	Output     float64         `json:"output"`
	CacheRead  float64         `json:"cacheRead"`
	CacheWrite float64         `json:"cacheWrite"`
	LongWrite  float64         `json:"cacheWrite1h"`
	Cost       transcript.Bill `json:"cost"`
}

// bill takes an absurd amount for none, so that it cannot swamp a sum.
func (u *usage) bill() transcript.Bill {
	c := &u.Cost
	return transcript.Bill{
		Total: costs.OrUnknown(c.Total),
		Rates: costs.Rates{
			Input: costs.OrUnknown(c.Input), Output: costs.OrUnknown(c.Output),
			CacheRead: costs.OrUnknown(c.CacheRead), CacheWrite: costs.OrUnknown(c.CacheWrite),
		},
	}
}

func (u *usage) tokens() costs.Usage {
	count := func(tokens float64) int { return int(min(max(tokens, 0), 1e9)) }
	return costs.Usage{
		Input:      count(u.Input),
		CacheRead:  count(u.CacheRead),
		CacheWrite: count(u.CacheWrite),
		Output:     count(u.Output),
		LongWrite:  count(min(u.LongWrite, u.CacheWrite)),
	}
}

// noParentKey tells an entry that lacks "parentId" from one where it is null.
const noParentKey = "\x00"

// decode fills e from a line, reusing its storage.
func decode(line []byte, e *entry) error {
	if hasTooManyParts(line) {
		return errTooManyParts
	}
	parent, blocks := noParentKey, e.Message.Content
	clear(blocks)
	*e = entry{ParentID: &parent}
	e.Message.Content = blocks[:0]
	err := json.Unmarshal(line, e)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); !mistyped {
		return err
	}
	// Content is now and then a plain string. A field that took either shape
	// would scan every tool result twice.
	var plain struct {
		entry
		Message struct {
			message
			Content string `json:"content"`
		} `json:"message"`
	}
	plain.ParentID = &parent
	if json.Unmarshal(line, &plain) != nil {
		return err
	}
	*e = plain.entry
	e.Message = plain.Message.message
	e.Message.Content = []block{{Type: "text", Text: plain.Message.Content}}
	return nil
}

// size returns how much the entry adds to a model's context.
func (e *entry) size() difficulty.Content {
	if e.Size != nil {
		const most = int(logs.LineLimit)
		return difficulty.Content{Chars: min(max(e.Size.Chars, 0), most), Images: min(max(e.Size.Images, 0), most)}
	}
	m := &e.Message
	size := difficulty.Content{Chars: int(m.ToolsAdded)}
	add := func(texts ...string) {
		for _, text := range texts {
			size.Chars += difficulty.Text(text).Chars
		}
	}
	add(e.Summary, m.Command, m.Output)
	for _, section := range m.Sections {
		add(section)
	}
	blocks := m.Content
	if e.Content != nil {
		blocks = blocksIn(e.Content)
	} else if e.Replacement != nil {
		blocks = blocksIn(e.Replacement.Content)
	}
	for i := range blocks {
		add(blocks[i].Text, blocks[i].Thinking, blocks[i].Name)
		size.Chars += int(blocks[i].Arguments)
		if blocks[i].Type == "image" {
			size.Images++
		}
	}
	return size
}

// blocksIn reads content that is a string or a list of blocks.
func blocksIn(content json.RawMessage) []block {
	var text string
	if json.Unmarshal(content, &text) == nil {
		return []block{{Type: "text", Text: text}}
	}
	var blocks []block
	_ = json.Unmarshal(content, &blocks) // anything else has no size
	return blocks
}

func textOf(blocks []block) string {
	var texts []string
	for i := range blocks {
		if blocks[i].Text != "" {
			texts = append(texts, blocks[i].Text)
		}
	}
	return strings.Join(texts, "\n")
}

// unixMilli prefers a message's own time, which for a reply is when its request began.
func (e *entry) unixMilli() int64 {
	if e.Message.Timestamp > 1e11 && e.Message.Timestamp < 1e14 { // the years 1973 to 5138
		return int64(e.Message.Timestamp)
	}
	at, err := time.Parse(time.RFC3339, e.Timestamp)
	if err != nil {
		return 0
	}
	return at.UnixMilli()
}
