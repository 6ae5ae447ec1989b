package session

import (
	"hash/maphash"

	"pi-auto/hosts/logs"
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
	if err := e.read(line); err != nil {
		return nil, err
	}
	// Version 1 has no ids, and each line follows the one before.
	root := e.kind.Is("session") || e.root && len(e.id) > 0
	d.event = transcript.Event{ID: e.id.String(), Parent: e.parent.String(), Root: root}
	event, used := &d.event, &e.settings
	switch string(e.kind) {
	case "session", "thinking_level_change":
		event.Kind, event.Level = transcript.LevelChange, model.LevelNamed(string(e.level))
	case "message":
		readMessage(e, event)
		used = &e.message.settings
	case "custom_message", "branch_summary":
		event.Kind, event.Size = transcript.Notice, e.size
	case "compaction":
		event.Kind, event.Size = transcript.Compaction, e.size
		event.Target, event.TargetIndex = e.firstKept.String(), e.firstKeptIndex
	case "context_edit":
		event.Kind, event.Size, event.Target = transcript.Edit, e.size, e.target.String()
	case "usage":
		event.Model = e.modelKey()
	case "custom":
		readNote(e, event)
	}
	if used.billed {
		event.Usage, event.Bill, event.Purpose = used.usage, used.bill, purposeOf(e)
	}
	if used.billed || event.Kind == transcript.Response {
		event.Time, event.Identity = e.unixMilli(), identity(e, event)
	}
	return event, nil
}

func purposeOf(e *entry) transcript.Purpose {
	switch tool := e.message.tool; {
	case e.purpose.Is("cache_warm"):
		return transcript.Refresh
	case tool.Is(launchTool) || tool.Is(waitTool) || e.purpose.Is(launchTool):
		return transcript.Delegated
	}
	return transcript.Aside
}

func readMessage(e *entry, event *transcript.Event) {
	m := &e.message
	switch event.Size = e.size; string(m.role) {
	case "assistant":
		event.Kind, event.Model = transcript.Response, m.modelKey()
		event.Level = model.LevelNamed(string(m.level))
		event.Failed = m.stopReason.Is("error") || m.stopReason.Is("aborted")
	case "user":
		event.Kind, event.Text = transcript.Prompt, logs.Joined(m.texts)
	case "system":
		event.Kind = transcript.Instructions
	case "toolResult":
		event.Kind, event.Edited = transcript.ToolResult, Edits(string(m.tool)) && !m.failed
	default:
		if !m.excluded {
			event.Kind = transcript.Notice
		}
	}
}

// Edits reports whether one of Pi's tools changes the file that it is given.
func Edits(tool string) bool { return tool == "edit" || tool == "write" }

// The seed only has to be the same throughout one process.
var seed = maphash.MakeSeed()

// identity is an entry's id and timestamp. Version 1 has no ids, so its tokens stand in.
func identity(e *entry, event *transcript.Event) uint64 {
	own := maphash.Bytes(seed, e.id)
	if len(e.id) == 0 {
		own = maphash.Comparable(seed, event.Usage)
	}
	return maphash.Comparable(seed, [2]uint64{own, maphash.Bytes(seed, e.timestamp)})
}
