package subagent

import "slices"

const historyLength = 50

// A History is the latest decisions, oldest first.
type History []Decision

// With returns the history with one more decision, less the oldest if it was full.
func (h History) With(d Decision) History {
	return append(slices.Clone(h[max(0, len(h)+1-historyLength):]), d)
}

// Latest returns the last decision about an agent.
func (h History) Latest(agent string) (Decision, bool) {
	for _, d := range slices.Backward(h) {
		if d.Agent == agent {
			return d, true
		}
	}
	return Decision{}, false
}
