package conversation

import (
	"pi-auto/difficulty"
)

// A Cut is a prompt with its pin taken off.
type Cut struct {
	// Pin is for the turn's first route. Hold, if set, is for the agent to store in the session.
	Pin  difficulty.Pin   `json:"pin,omitempty"`
	Hold *difficulty.Hold `json:"hold,omitempty"`
	Text string           `json:"text"`
}

// CutPin takes the pin off a prompt that is about to follow the event leaf.
func (c *Conversation) CutPin(leaf, prompt string) (Cut, error) {
	moment, err := c.momentAt(leaf)
	pin, rest := difficulty.CutPin(prompt)
	if _, named := pin.Model(); named {
		return Cut{Hold: new(moment.Hold.After(pin)), Text: rest}, err
	}
	return Cut{Pin: pin, Text: rest}, err
}

func statusLine(hold difficulty.Hold, mode string) string {
	if hold.Model != "" {
		return "auto: held on " + hold.Model
	}
	return "auto: " + mode
}
