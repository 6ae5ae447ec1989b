package session

import (
	"hash/maphash"
	"strings"
	"unique"

	json "github.com/goccy/go-json"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/model"
)

// A Moment is what is known at one place in a conversation.
type Moment struct {
	History difficulty.History
	// Notes holds what is rarely there. It is never nil.
	*Notes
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
	State json.RawMessage
	// Hold outlasts the turn.
	Hold difficulty.Hold
}

var noNotes = &Notes{}

// A Reply is an assistant message.
type Reply struct {
	// Before is the moment at which its request was routed.
	Before Moment
	Model  unique.Handle[ModelName]
	Usage  costs.Usage
	Bill   Bill
	// Time is in Unix milliseconds.
	Time int64
	// Identity is the same for a reply and its copy in a fork.
	Identity uint64
	Line     int32
	Level    model.Level
	// Answered is false for a failure that reported no tokens.
	Answered bool
}

// ModelName is a model as a session names it.
type ModelName struct{ Provider, ID string }

// Key returns "provider/id".
func (n ModelName) Key() string { return n.Provider + "/" + n.ID }

// A Charge is spend other than a reply: a compaction or a side call.
type Charge struct {
	Cost     float64
	Time     int64
	Identity uint64
}

// A Tree is the entries of one session. Branches share it. The zero value is empty.
type Tree struct {
	Replies []Reply
	Charges []Charge
	// Prompt is the text of the latest user message that was added.
	Prompt string

	nodes   []node
	byID    map[uint64]int32
	scratch entry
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

// Add adds a line of JSON.
func (t *Tree) Add(line []byte) error {
	if err := decode(line, &t.scratch); err != nil {
		return err
	}
	t.add(&t.scratch, len(t.nodes)+1)
	return nil
}

// Latest returns the moment after the last entry that was added.
func (t *Tree) Latest() Moment { return t.node(int32(len(t.nodes)) - 1).after }

// At returns the moment after the entry with an id. The empty id is the start.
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

// parentOf follows parentId. Version 1 has none, and a torn line leaves a gap;
// then the line before is the parent.
func (t *Tree) parentOf(e *entry) int32 {
	switch {
	case e.Type == "session":
		return -1
	case e.ParentID == nil && e.ID != "":
		return -1
	case e.ParentID != nil:
		if index, found := t.byID[maphash.String(seed, *e.ParentID)]; found {
			return index
		}
	}
	return int32(len(t.nodes)) - 1
}

func (t *Tree) add(e *entry, line int) {
	parent := t.parentOf(e)
	n := *t.node(parent)
	n.parent, n.role = parent, notMessage
	switch e.Type {
	case "session", "thinking_level_change":
		n.after.Thinking = model.LevelNamed(e.ThinkingLevel)
	case "message":
		t.addMessage(e, &n, int32(line))
	case "custom_message", "branch_summary":
		n.put(otherMessage, e.size())
	case "compaction":
		t.compact(e, &n)
	case "context_edit":
		t.edit(e, &n)
	case "custom":
		t.addNote(e, &n)
	}
	if n.isMessage() {
		n.lastMessage = int32(len(t.nodes))
	}
	if e.Usage != nil {
		t.charge(e, e.Usage)
	}
	if e.ID != "" {
		if t.byID == nil {
			t.byID = map[uint64]int32{}
		}
		t.byID[maphash.String(seed, e.ID)] = int32(len(t.nodes))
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

func (t *Tree) addMessage(e *entry, n *node, line int32) {
	m := &e.Message
	switch m.Role {
	case "assistant":
		t.addReply(e, n, line)
		return
	case "user":
		t.Prompt = textOf(m.Content)
		content := e.size()
		n.count(otherMessage, content)
		n.after.AddPrompt(t.Prompt, content)
		n.after.TurnLine, n.routed = line, -1
	case "system":
		n.after.History.AddInstructions(e.size())
	case "toolResult":
		n.put(toolResult, e.size())
	default:
		if !m.ExcludeFromContext {
			n.put(otherMessage, e.size())
		}
	}
	if m.Usage != nil {
		t.charge(e, m.Usage)
	}
}

// AddPrompt moves the moment past a message of the user's, of the given total size.
func (m *Moment) AddPrompt(prompt string, size difficulty.Content) {
	pin, prompt := difficulty.CutPin(prompt)
	if pin = difficulty.Pin(strings.Clone(string(pin))); pin != "" || m.Pin != "" || m.State != nil {
		m.Notes = &Notes{Pin: pin, Hold: m.Hold.After(pin)}
	}
	m.NewTurn = true
	m.History.AddPrompt(size, difficulty.PromptLength(prompt))
}

func (t *Tree) addReply(e *entry, n *node, line int32) {
	m := &e.Message
	reply := Reply{
		Before: n.after, Model: unique.Make(ModelName{m.Provider, m.Model}), Time: e.unixMilli(), Line: line,
		Level: model.LevelNamed(m.ThinkingLevel),
	}
	// Pi can compact between routing a request and sending it.
	if n.routed >= 0 {
		reply.Before = t.nodes[n.routed].after
	}
	if reply.Level == model.NoLevel {
		reply.Level = n.after.Thinking
	}
	if m.Usage != nil {
		reply.Usage, reply.Bill = m.Usage.tokens(), m.Usage.bill()
	}
	reply.Identity = identity(e, reply.Usage)
	reply.Answered = reply.Usage.Prompt() > 0 || m.StopReason != "error" && m.StopReason != "aborted"

	n.after.LastReply, n.after.NewTurn, n.routed = int32(len(t.Replies)), false, -1
	if reply.Answered {
		content := e.size()
		n.count(otherMessage, content)
		n.after.History.AddResponse(content, reply.Usage.Prompt(), reply.Usage.Output)
		n.after.LastAnswer, n.after.Compacted = n.after.LastReply, false
	}
	t.Replies = append(t.Replies, reply)
}

func (t *Tree) charge(e *entry, u *usage) {
	if cost := u.bill().Total; cost > 0 {
		t.Charges = append(t.Charges, Charge{cost, e.unixMilli(), identity(e, u.tokens())})
	}
}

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
