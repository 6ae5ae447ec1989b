package difficulty

import (
	"cmp"

	"pi-auto/model"
)

// A Hold is what the user has fixed until further notice. The zero value leaves everything to the router.
type Hold struct {
	// Model is "provider/id" or "provider/id:level", as it was typed. Nothing of the session goes to another model.
	Model string `json:"model,omitempty"`
	// Pin, such as "@high", is a mode for every turn that has no pin of its own.
	Pin Pin `json:"pin,omitempty"`
	// Level replaces the effort of whatever is picked.
	Level model.Level `json:"thinkingLevel,omitempty"`
}

// After returns the hold once a prompt with that pin has been sent.
func (h Hold) After(pin Pin) Hold {
	if name, named := pin.Model(); named {
		// "@model: x" has a space too many. It must stop the turn, as any unknown name does.
		return Hold{Model: cmp.Or(name, "(no name)")}
	}
	return h
}
