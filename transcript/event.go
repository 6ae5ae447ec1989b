// Package transcript reduces a conversation with any agent to the few numbers that routing needs.
//
// An agent's log is read as Events: a prompt, a reply, a tool's result, a compaction and so on. Each event
// follows a parent, so a conversation that was rewound or forked is a Tree. The tree keeps, for every event,
// the Moment after it: a running summary of fixed size, which is why a decision takes the same time however
// long the conversation is. A Reply is one request to a model, with the moment at which it was routed. A
// Charge is any other spend. Once a whole log is read, a Session holds its replies and charges.
//
// No text is kept, apart from the latest prompt.
package transcript

import (
	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/model"
)

// A Kind says what an event is.
type Kind uint8

// The kinds of event.
const (
	// Other changes nothing, but may be a parent or carry a charge.
	Other Kind = iota
	// Instructions are context that outlasts a compaction, such as the system prompt.
	Instructions
	Prompt
	// Response is a model's reply, with any tool calls that it makes.
	Response
	ToolResult
	// Notice is any other message that a model will read.
	Notice
	// Compaction replaces the context before Target with a summary of that Size.
	Compaction
	// Edit gives the message Target a new Size.
	Edit
	// LevelChange sets the session's thinking level.
	LevelChange
	// Routed stores the router's State for the coming response.
	Routed
	// Held sets the user's Hold.
	Held
	// Retried says that the next prompt repeats a turn, and which tries the user has Rejected.
	Retried
)

// An Event is one step of a conversation. Which fields count depends on its Kind.
type Event struct {
	Kind Kind
	ID   string
	// Parent is the ID of the event before. If it is unknown, that is the event that was added last.
	Parent string
	// Root is set when nothing comes before.
	Root bool
	// Line is the event's place in its log.
	Line int32

	Size difficulty.Content
	// Text is that of a prompt.
	Text  string
	Level model.Level

	// Target is an earlier event's ID. A log without IDs gives its number in TargetIndex.
	Target      string
	TargetIndex int

	// Model is the "provider/id" behind a response or a charge. Failed is set if a response ended in an error or an abort.
	Model  string
	Failed bool
	Usage  costs.Usage
	// A Bill on any event but a response is a charge.
	Bill    Bill
	Purpose Purpose
	// Time is in Unix milliseconds.
	Time int64
	// Identity is the same for an event and its copy in a fork.
	Identity uint64

	State []byte
	// Pin, with a State, is a named model that has no Held event of its own.
	Pin      difficulty.Pin
	Hold     difficulty.Hold
	Rejected []Try
	// Edited is set on the result of a tool that has changed a file.
	Edited bool
}

// A Try is one attempt at a turn.
type Try struct {
	// Model is "provider/id".
	Model string      `json:"model"`
	Level model.Level `json:"thinkingLevel,omitempty"`
}

// A Bill is the dollars that an agent recorded for a request.
type Bill struct {
	costs.Rates         // here the dollars for each kind of token
	Total       float64 `json:"total"`
}
