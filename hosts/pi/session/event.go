package session

import (
	"hash/maphash"

	"pi-auto/costs"
	"pi-auto/model"
	"pi-auto/transcript"
)

// A Decoder turns Pi's entries into events, reusing its memory. The zero value is ready.
type Decoder struct {
	entry entry
	event transcript.Event
}

// Decode reads one line of JSON. The event is valid until the next call.
func (d *Decoder) Decode(line []byte) (*transcript.Event, error) {
	e := &d.entry
	if err := decode(line, e); err != nil {
		return nil, err
	}
	// Version 1 has no ids, and each line follows the one before.
	d.event = transcript.Event{ID: e.ID, Root: e.Type == "session" || e.ParentID == nil && e.ID != ""}
	event, billed := &d.event, e.Usage
	if e.ParentID != nil {
		event.Parent = *e.ParentID
	}
	switch e.Type {
	case "session", "thinking_level_change":
		event.Kind, event.Level = transcript.LevelChange, model.LevelNamed(e.ThinkingLevel)
	case "message":
		readMessage(e, event)
		billed = e.Message.Usage
	case "custom_message", "branch_summary":
		event.Kind, event.Size = transcript.Notice, e.size()
	case "compaction":
		event.Kind, event.Size = transcript.Compaction, e.size()
		event.Target, event.TargetIndex = e.FirstKeptEntryID, e.FirstKeptEntryIndex
	case "context_edit":
		event.Kind, event.Size, event.Target = transcript.Edit, e.size(), e.TargetID
	case "usage":
		event.Model = e.Provider + "/" + e.Model
	case "custom":
		readNote(e, event)
	}
	if billed != nil {
		event.Usage, event.Bill = billed.tokens(), billed.bill()
		event.Purpose = purposeOf(e)
	}
	if billed != nil || event.Kind == transcript.Response {
		event.Time, event.Identity = e.unixMilli(), identity(e, event.Usage)
	}
	return event, nil
}

func purposeOf(e *entry) transcript.Purpose {
	switch tool := e.Message.ToolName; {
	case e.Kind == "cache_warm":
		return transcript.Refresh
	case tool == launchTool || tool == waitTool || e.Kind == launchTool:
		return transcript.Delegated
	}
	return transcript.Aside
}

func readMessage(e *entry, event *transcript.Event) {
	m := &e.Message
	switch event.Size = e.size(); m.Role {
	case "assistant":
		event.Kind, event.Model = transcript.Response, m.Provider+"/"+m.Model
		event.Level = model.LevelNamed(m.ThinkingLevel)
		event.Failed = m.StopReason == "error" || m.StopReason == "aborted"
	case "user":
		event.Kind, event.Text = transcript.Prompt, textOf(m.Content)
	case "system":
		event.Kind = transcript.Instructions
	case "toolResult":
		event.Kind, event.Edited = transcript.ToolResult, Edits(m.ToolName) && !m.IsError
	default:
		if !m.ExcludeFromContext {
			event.Kind = transcript.Notice
		}
	}
}

// Edits reports whether one of Pi's tools changes the file that it is given.
func Edits(tool string) bool { return tool == "edit" || tool == "write" }

// The seed only has to be the same throughout one process.
var seed = maphash.MakeSeed()

// identity is an entry's id and timestamp. Version 1 has no ids, so its tokens stand in.
func identity(e *entry, tokens costs.Usage) uint64 {
	type key struct {
		id, timestamp string
		tokens        costs.Usage
	}
	if e.ID != "" {
		tokens = costs.Usage{}
	}
	return maphash.Comparable(seed, key{e.ID, e.Timestamp, tokens})
}
