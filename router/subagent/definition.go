package subagent

import "pi-auto/model"

// A Definition is what the user has written down about an agent, which the log of a run does not show.
type Definition struct {
	Agent
	// OwnModel is set when it names a model, so that the agent gets no tier's.
	OwnModel bool
	Level    model.Level
}
