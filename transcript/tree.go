package transcript

import (
	"cmp"
	"hash/maphash"
	"strings"
	"unique"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/model"
)

// A Moment is what is known at one place in a conversation.
type Moment struct {
	History difficulty.History
	// Notes holds what is rarely there. It is never nil.
	*Notes
	// RefreshedAt is when the prompt cache was last refreshed, in Unix milliseconds, or 0.
	RefreshedAt int64
	// LastReply and LastAnswer index Tree.Replies, or are -1. An answer is a
	// reply that did not fail outright.
	LastReply, LastAnswer int32
	// TurnLine is the line of the user message that opened the turn, or 0.
	TurnLine int32
	// Thinking is the session's level, if one was recorded.
	Thinking model.Level
	// NewTurn is set when the user has written since the last reply.
	NewTurn bool
	// Compacted is set when the context was compacted since the last answer, or what that had read was edited.
	Compacted bool
}

// Notes are the traces that routing leaves in a session.
type Notes struct {
	// Pin is one that is still in the text of the turn's prompt.
	Pin difficulty.Pin
	// State is the router's stored state, if this turn stored one.
	State []byte
	// Hold outlasts the turn.
	Hold difficulty.Hold
	// Rejected lists the earlier tries of this turn. Until its prompt comes they are in nextRejected.
	Rejected, nextRejected []Try
}

var noNotes = &Notes{}

// A Reply is an assistant message.
type Reply struct {
	// Before is the moment at which its request was routed.
	Before Moment
	// Model is "provider/id".
	Model unique.Handle[string]
	Usage costs.Usage
	Bill  Bill
	// Time is in Unix milliseconds.
	Time int64
	// Identity is the same for a reply and its copy in a fork.
	Identity uint64
	Line     int32
	Level    model.Level
	// Answered is false for a failure that reported no tokens.
	Answered bool
	// LongCache is set if the session had long retention, as far as its cache writes have shown.
	LongCache bool
	// Copy is set where a reader knows that another log has the real request.
	Copy bool
}

// A Tree is the events of one session. Branches share it. The zero value is empty.
type Tree struct {
	Replies []Reply
	Charges []Charge
	// Prompt is the text of the latest user message that was added.
	Prompt string

	nodes    []node
	byID     map[uint64]int32
	lastTurn Moment
}

type role uint8

const (
	notMessage role = iota
	toolResult
	otherMessage
)

type node struct {
	after Moment
	// said is the size of all the messages on the branch up to here, as they were written.
	said     size
	revision *revision
	parent   int32
	// lastMessage is this node if it is a message, else the nearest one before it, or -1.
	lastMessage int32
	// routed is the node at which the router stored its state for the coming reply, or -1.
	routed int32
	role   role
}

// The seed only has to be the same throughout one process.
var seed = maphash.MakeSeed()

var root = node{
	after:    Moment{Notes: noNotes, LastReply: -1, LastAnswer: -1},
	revision: &revision{},
	parent:   -1, lastMessage: -1, routed: -1,
}

// Start returns the moment before anything has been said.
func Start() Moment { return root.after }

// Len returns how many events have been added.
func (t *Tree) Len() int { return len(t.nodes) }

// Latest returns the moment after the last event that was added.
func (t *Tree) Latest() Moment { return t.node(int32(len(t.nodes)) - 1).after }

// At returns the moment after the event with an id. The empty id is the start.
func (t *Tree) At(id string) (Moment, bool) {
	index, found := t.byID[maphash.String(seed, id)]
	if !found {
		return root.after, id == ""
	}
	return t.nodes[index].after, true
}

func (t *Tree) node(index int32) *node {
	if index < 0 {
		return &root
	}
	return &t.nodes[index]
}

// parentOf falls back on the event before, since a torn line leaves a gap.
func (t *Tree) parentOf(e *Event) int32 {
	if e.Root {
		return -1
	}
	if index, found := t.byID[maphash.String(seed, e.Parent)]; found {
		return index
	}
	return int32(len(t.nodes)) - 1
}

// Add adds an event.
func (t *Tree) Add(e *Event) {
	index, parent := int32(len(t.nodes)), t.parentOf(e)
	n := *t.node(parent)
	n.parent, n.role = parent, notMessage
	switch e.Kind {
	case Instructions:
		n.after.History.AddInstructions(e.Size)
	case Prompt:
		t.addPrompt(e, &n)
	case Response:
		t.addReply(e, &n)
	case ToolResult:
		n.put(toolResult, e.Size)
		n.after.History.Turn.Edited = n.after.History.Turn.Edited || e.Edited
	case Notice:
		n.put(otherMessage, e.Size)
	case Compaction:
		t.compact(e, &n)
	case Edit:
		t.edit(e, &n)
	case LevelChange:
		n.after.Thinking = e.Level
	case Routed, Held, Retried:
		t.addNote(e, &n)
	}
	if n.isMessage() {
		n.lastMessage = index
	}
	if e.Kind != Response {
		t.addCharge(e, &n.after)
	}
	if e.ID != "" {
		if t.byID == nil {
			t.byID = map[uint64]int32{}
		}
		t.byID[maphash.String(seed, e.ID)] = index
	}
	t.nodes = append(t.nodes, n)
}

func (n *node) isMessage() bool { return n.role != notMessage }

// count makes the node a message of that size.
func (n *node) count(role role, content difficulty.Content) {
	n.role, n.said = role, n.said.plus(sizeOf(content))
}

func (n *node) put(role role, content difficulty.Content) {
	n.count(role, content)
	n.after.History.AddMessage(content, role == toolResult)
}

func (t *Tree) addPrompt(e *Event, n *node) {
	n.count(otherMessage, e.Size)
	n.after.AddPrompt(e.Text, e.Size)
	n.after.TurnLine, n.routed = e.Line, -1
	t.Prompt, t.lastTurn = e.Text, n.after
}

func (t *Tree) addNote(e *Event, n *node) {
	notes := *n.after.Notes
	switch e.Kind {
	case Held:
		notes.Hold = e.Hold
	case Retried:
		notes.nextRejected = e.Rejected
	default:
		notes.State, notes.Hold, n.routed = e.State, notes.Hold.After(e.Pin), int32(len(t.nodes))
	}
	if n.after.Notes = &notes; n.after.NewTurn {
		t.lastTurn.Notes = &notes
	}
}

// AddPrompt moves the moment past a message of the user's, of the given total size.
func (m *Moment) AddPrompt(prompt string, size difficulty.Content) {
	pin, prompt := difficulty.CutPin(prompt)
	pin = cmp.Or(pin, difficulty.PinAfterAttachments(prompt))
	if pin != "" || m.Pin != "" || m.State != nil || m.Rejected != nil || m.nextRejected != nil {
		pin = difficulty.Pin(strings.Clone(string(pin)))
		m.Notes = &Notes{Pin: pin, Hold: m.Hold.After(pin), Rejected: m.nextRejected}
	}
	m.NewTurn = true
	m.History.AddPrompt(size, difficulty.PromptLength(prompt))
}

func (t *Tree) addReply(e *Event, n *node) {
	reply := Reply{
		Before: n.after, Model: unique.Make(e.Model), Level: cmp.Or(e.Level, n.after.Thinking),
		Usage: e.Usage, Bill: e.Bill, Time: e.Time, Identity: e.Identity, Line: e.Line,
		Answered: e.Usage.Prompt() > 0 || !e.Failed,
	}
	reply.LongCache = t.keptLong(&reply)
	// An agent can compact between routing a request and sending it.
	if n.routed >= 0 {
		reply.Before = t.nodes[n.routed].after
	}
	n.after.LastReply, n.after.NewTurn, n.routed = int32(len(t.Replies)), false, -1
	if reply.Answered {
		n.count(otherMessage, e.Size)
		n.after.History.AddResponse(e.Size, reply.Usage.Prompt(), reply.Usage.Output)
		n.after.LastAnswer, n.after.Compacted = n.after.LastReply, false
	}
	t.Replies = append(t.Replies, reply)
}

// keptLong goes by the latest write, since only a write says how long it is kept. Another model's says nothing
// against long retention: it may not have a long cache at all.
func (t *Tree) keptLong(reply *Reply) bool {
	if reply.Usage.LongWrite > 0 || reply.Before.LastAnswer < 0 {
		return reply.Usage.LongWrite > 0
	}
	last := &t.Replies[reply.Before.LastAnswer]
	return last.LongCache && (reply.Usage.CacheWrite == 0 || reply.Model != last.Model)
}
