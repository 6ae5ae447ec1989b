package serve

import (
	"encoding/json"
	"errors"
	"fmt"

	"pi-auto/difficulty"
	"pi-auto/eval"
	"pi-auto/hosts/pi/session"
	"pi-auto/router"
)

// A conversation says what a request will send to its model.
type conversation struct {
	// Leaf is the session's last entry.
	Leaf string `json:"leaf"`
	// Direct holds the messages of a call outside the session.
	Direct []json.RawMessage `json:"direct"`
}

// requestIn returns a request with its history and previous point, and whether it starts a turn.
func (s *server) requestIn(c *conversation) (request router.Request, newTurn bool, err error) {
	moment, err := s.momentAt(c.Leaf)
	request = eval.RequestAt(&moment, s.tree.Replies)
	if err == nil && c.Direct != nil {
		request.History, err = historyOf(c.Direct)
	}
	return request, moment.NewTurn, err
}

func (s *server) momentAt(leaf string) (session.Moment, error) {
	moment, known := s.tree.At(leaf)
	if !known {
		return moment, errors.New("the request names a session entry that was never sent")
	}
	return moment, nil
}

func historyOf(messages []json.RawMessage) (difficulty.History, error) {
	var tree session.Tree
	for i, message := range messages {
		if tree.Add(message) != nil {
			return difficulty.History{}, fmt.Errorf("message number %d cannot be read", i+1)
		}
	}
	return tree.Latest().History, nil
}
