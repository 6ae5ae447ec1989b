package serve

import (
	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/difficulty"
)

type pinParams struct {
	Leaf string `json:"leaf"`
	Text string `json:"text"`
}

type pinResult struct {
	// Pin is for the turn's first route. Hold, if set, is for the extension to store in the session.
	Pin  difficulty.Pin   `json:"pin,omitempty"`
	Hold *difficulty.Hold `json:"hold,omitempty"`
	Text string           `json:"text"`
}

// pin takes the pin off a prompt.
func (s *server) pin(p *pinParams) (pinResult, error) {
	moment, err := s.momentAt(p.Leaf)
	pin, rest := difficulty.CutPin(p.Text)
	if _, named := pin.Model(); named {
		return pinResult{Hold: new(moment.Hold.After(pin)), Text: rest}, err
	}
	return pinResult{Pin: pin, Text: rest}, err
}

func statusLine(hold difficulty.Hold, mode string) string {
	if hold.Model != "" {
		return "auto: held on " + render.Clean(hold.Model)
	}
	return "auto: " + mode
}
