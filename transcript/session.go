package transcript

import "slices"

// A Session is a whole log that has been read.
type Session struct {
	Path string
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
