package serve

import (
	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/conversation"
)

type pinParams struct {
	Leaf string `json:"leaf"`
	Text string `json:"text"`
}

func (s *server) pin(p *pinParams) (conversation.Cut, error) { return s.CutPin(p.Leaf, p.Text) }

func (s *server) steer(query *conversation.SteerQuery) (conversation.Steering, error) {
	steering, err := s.Steer(query)
	if steering.Text = render.Clean(steering.Text); steering.Retry != nil {
		steering.Retry.Notice = render.Clean(steering.Retry.Notice)
	}
	return steering, err
}

type choicesParams struct {
	Typed string `json:"typed"`
}

func (s *server) steerChoices(p *choicesParams) ([]conversation.Completion, error) {
	choices := s.Completions(p.Typed)
	for i := range choices {
		choices[i].Label = render.Clean(choices[i].Label)
	}
	return choices, nil
}

func (s *server) statusLine(at *conversation.Place) (text, error) {
	line, err := s.StatusLine(at.Leaf)
	return text{render.Clean(line)}, err
}

func (s *server) instructions(*none) (text, error) {
	instructions, err := s.Instructions()
	return text{instructions}, err
}
