package claude

import (
	"bytes"
	"hash/maphash"
	"slices"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/hosts/logs"
	"pi-auto/model"
	"pi-auto/transcript"
)

// The seed only has to be the same throughout one process.
var seed = maphash.MakeSeed()

func hash(id text) uint64 { return maphash.Bytes(seed, id) }

// A thread turns the entries of the session, or of one subagent, into events.
type thread struct {
	tree   transcript.Tree
	prices *logs.PriceList
	// run is nil for the session's own.
	run     *transcript.Run
	started int64
	// replies indexes the tree's by their identity.
	replies map[uint64]int
	// edits holds the ids of the calls that would change a file.
	edits map[uint64]bool
	// asked is the model of the latest side call, which its reply does not repeat.
	asked string
}

func (t *thread) reset() {
	t.tree.Reset()
	clear(t.replies)
	clear(t.edits)
	t.run, t.started, t.asked = nil, 0, ""
}

func (t *thread) add(e *entry, line int32) {
	event := transcript.Event{ID: string(e.uuid), Line: line}
	switch {
	case e.kind.Is("assistant"):
		t.readReply(e, &event)
	case e.kind.Is("user") && len(e.results) > 0:
		t.addResults(e, &event)
		return
	case e.kind.Is("user"), e.attachment.Is("queued_command"):
		readSaid(e, &event)
	case e.attachment.Is("model_call"):
		t.readSideCall(e, &event)
	case e.subtype.Is("compact_boundary"):
		event.Kind = transcript.Compaction // its summary is the next entry
	}
	t.tree.Add(&event)
}

var editingTools = []string{"Edit", "MultiEdit", "NotebookEdit", "Write"}

func (t *thread) readReply(e *entry, event *transcript.Event) {
	if e.model.Is("<synthetic>") { // an error that is shown as a reply
		return
	}
	for _, call := range e.calls {
		if slices.ContainsFunc(editingTools, call.tool.Is) {
			t.edits[hash(call.id)] = true
		}
	}
	identity := e.identity()
	index, begun := t.replies[identity]
	switch {
	case !begun:
		t.replies[identity] = len(t.tree.Replies)
		event.Kind, event.Size, event.Level = transcript.Response, e.size, model.LevelNamed(string(e.effort))
		t.bill(event, e, e.model.String())
	case tokens(e.usage.Usage) > tokens(t.tree.Replies[index].Usage):
		// Older versions write a reply's first entries before all its output is counted.
		reply := &t.tree.Replies[index]
		reply.Usage, reply.Bill.Total = e.usage.Usage, t.price(e.model.String(), e.usage)
	}
}

// identity is the same for all the entries of a reply, and for their copies.
func (e *entry) identity() uint64 {
	if len(e.id) > 0 {
		return hash(e.id)
	}
	return maphash.Comparable(seed, [2]uint64{hash(e.uuid), hash(e.timestamp)})
}

func tokens(u costs.Usage) int { return u.Prompt() + u.Output }

func (t *thread) readSideCall(e *entry, event *transcript.Event) {
	if len(e.model) > 0 {
		t.asked = e.model.String()
	}
	if tokens(e.usage.Usage) > 0 {
		t.bill(event, e, t.asked)
	}
}

func (t *thread) bill(event *transcript.Event, e *entry, id string) {
	event.Model, event.Usage, event.Bill.Total = Provider+"/"+id, e.usage.Usage, t.price(id, e.usage)
	event.Time, event.Identity = logs.UnixMilli(e.timestamp), e.identity()
}

// Wherever the catalogue lists a Claude model's fast mode, it is at this multiple of the usual price.
const fastFactor = 2

func (t *thread) price(id string, u usage) float64 {
	dollars := t.prices.Of(id).Request(u.Usage)
	if u.fast {
		return fastFactor * dollars
	}
	return dollars
}

func (t *thread) addResults(e *entry, event *transcript.Event) {
	event.Kind, event.Size = transcript.ToolResult, e.size
	for _, result := range e.results {
		event.Edited = t.edits[hash(result.call)] && !result.failed
		t.tree.Add(event)
		event.Size = difficulty.Content{}
	}
}

// These open a user message that asks the model nothing. A command that does ask starts with <command-message>.
var notPrompts = []string{
	"<command-name>", "<local-command-", "<bash-", "<task-notification>", "[Request interrupted by user",
}

func (e *entry) isPrompt() bool {
	opens := func(mark string) bool { return len(e.texts) > 0 && bytes.HasPrefix(e.texts[0], []byte(mark)) }
	typed := e.commandMode == nil || e.commandMode.Is("prompt")
	return typed && !e.injected && !slices.ContainsFunc(notPrompts, opens)
}

func readSaid(e *entry, event *transcript.Event) {
	// The user rewinds only to what they have typed, so other entries just follow the one before. Their own
	// parents would put the results of parallel calls on separate branches.
	event.Kind, event.Size = transcript.Notice, e.size
	if !e.isPrompt() {
		return
	}
	event.Kind, event.Text = transcript.Prompt, logs.Joined(e.texts)
	event.Parent, event.Root = string(e.parent), e.root
}
