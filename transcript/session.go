package transcript

import (
	"slices"

	"pi-auto/model"
)

// A Session is a whole log that has been read.
type Session struct {
	Path string
	// Agent names the program that wrote the log, and Project is the folder that it worked in.
	Agent, Project string
	// Plan names the subscription that the agent may run on. If it is empty, each provider is its own.
	Plan string
	// ShowsPlan is set if the log has readings of a plan's windows.
	ShowsPlan bool
	// Unbilled is set if the agent logs no costs, so that they were worked out from list prices.
	Unbilled bool
	// Started is in Unix milliseconds.
	Started int64
	// MayRepeat is false when equal-looking events in other sessions cannot be copies of this one's.
	MayRepeat bool
	Replies   []Reply
	Charges   []Charge
	// End is the moment after the last event.
	End Moment
	// LastTurn is the moment right after the last prompt.
	LastTurn Moment
	// Run is set if the log is a subagent's.
	Run *Run
	// Runs are the logs of the session's subagents, and of theirs, oldest first.
	Runs []*Session
}

// A Run is what the logs tell of one start of a subagent.
type Run struct {
	// Agent is empty if the log does not name it.
	Agent string
	Tools []string
	// FirstReply is the first of its own. A forked run's earlier replies are copies of its parent's.
	FirstReply int
	// Named is set if the call that started it named a model. Level is one that the call asked for.
	Named bool
	Level model.Level
}

// Finish copies into a session what it keeps of the tree, which can then be reset.
func (t *Tree) Finish(s *Session) {
	s.Replies, s.Charges, s.End, s.LastTurn = slices.Clone(t.Replies), t.Charges, t.Latest(), root.after
	if t.lastTurn.Notes != nil {
		s.LastTurn = t.lastTurn
	}
}

// Reset empties the tree, and keeps its memory for the next log.
func (t *Tree) Reset() {
	clear(t.byID)
	*t = Tree{Replies: t.Replies[:0], nodes: t.nodes[:0], byID: t.byID}
}
