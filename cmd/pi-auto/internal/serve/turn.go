package serve

import (
	"encoding/json"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/conversation"
)

type none struct{}

type text struct {
	Text string `json:"text"`
}

func (s *server) check(*none) (none, error) { return none{}, s.Check() }

type trustResult struct {
	Trusted bool `json:"trusted"`
}

func (s *server) trusted(*none) (trustResult, error) {
	trusted, err := s.Workspace.Trusted()
	return trustResult{trusted}, err
}

func (s *server) status(at *conversation.Place) (text, error) {
	status, err := s.Status(at.Leaf)
	if err != nil {
		return text{}, err
	}
	return text{render.LivePage(&status, "Pi").String()}, nil
}

type routeParams struct {
	conversation.TurnQuery
	// Messages are those of a call outside the session.
	Messages []json.RawMessage `json:"direct"`
}

func (s *server) route(p *routeParams) (routing conversation.Routing, err error) {
	if p.Direct, err = historyOf(p.Messages); err != nil {
		return routing, err
	}
	routing, err = s.Route(&p.TurnQuery)
	routing.Status = render.Clean(routing.Status)
	return routing, err
}

// answer returns the status line, whose limit the answer may have moved.
func (s *server) answer(answer *conversation.Answer) (text, error) {
	err := s.Hear(answer)
	return text{render.Clean(s.FreshStatusLine())}, err
}

type failoverResult struct {
	Moves bool `json:"moves"`
}

func (s *server) failover(query *conversation.FailoverQuery) (failoverResult, error) {
	moves, err := s.Failover(query)
	return failoverResult{moves}, err
}

type resolveParams struct {
	conversation.OneOffQuery
	Messages []json.RawMessage `json:"messages"`
}

func (s *server) resolve(p *resolveParams) (conversation.Summary, error) {
	history, err := historyOf(p.Messages)
	if err != nil {
		return conversation.Summary{}, err
	}
	if history != nil {
		p.History = *history
	}
	return s.OneOff(&p.OneOffQuery)
}
