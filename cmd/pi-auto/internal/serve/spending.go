package serve

import (
	"encoding/json"
	"errors"

	"pi-auto/conversation"
)

func (s *server) recount(*none) (none, error) {
	s.Recount()
	return none{}, nil
}

type chargeParams struct {
	conversation.Receipt
	// Entry is a session entry with the request's usage, so that it is read as a log's would be.
	Entry json.RawMessage `json:"entry"`
}

func (s *server) charge(p *chargeParams) (none, error) {
	event, err := s.decoder.Decode(p.Entry)
	if err != nil {
		return none{}, errors.New("the request's usage cannot be read")
	}
	p.Logged, p.Usage = max(event.Bill.Total, 0), event.Usage
	return none{}, s.Charge(&p.Receipt)
}
