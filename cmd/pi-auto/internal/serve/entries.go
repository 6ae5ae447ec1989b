package serve

import (
	"encoding/json"
	"fmt"

	"pi-auto/difficulty"
	"pi-auto/hosts/pi/session"
	"pi-auto/model"
	"pi-auto/transcript"
)

type openParams struct {
	Project string            `json:"project"`
	Trusted bool              `json:"trusted"`
	Models  []json.RawMessage `json:"models"`
	// Session is the one whose budget applies.
	Session string `json:"session"`
	// Lasting, if given, is the pool without this session's or project's scope, to be saved for the command line.
	Lasting []json.RawMessage `json:"lasting"`
}

func (s *server) open(p *openParams) {
	s.Workspace.Session = p.Session
	s.Open(p.Project, p.Trusted, s.physicalModels(p.Models))
	if lasting := s.physicalModels(p.Lasting); len(lasting) > 0 {
		if err := s.Workspace.SaveSnapshot(lasting); err != nil {
			s.NoticeOnce("the pool was not saved for the command line: " + err.Error())
		}
	}
}

func (s *server) physicalModels(texts []json.RawMessage) []model.Model {
	models := make([]model.Model, 0, len(texts))
	for _, text := range texts {
		// Pi does not check what a provider's extension lists.
		var m model.Model
		if err := json.Unmarshal(text, &m); err != nil {
			s.NoticeOnce(fmt.Sprintf("%s is left out of the pool: %v", m.Key(), err))
		} else if !m.Virtual() {
			models = append(models, m)
		}
	}
	return models
}

func (s *server) add(entries []json.RawMessage) {
	for _, entry := range entries {
		if event, err := s.decoder.Decode(entry); err != nil {
			s.NoticeOnce("a session entry could not be read, and is left out of the context's size")
		} else {
			s.Add(event)
		}
	}
}

// historyOf sums up the messages of a call outside the session. It returns nil if there is no such call.
func historyOf(messages []json.RawMessage) (history *difficulty.History, err error) {
	var tree transcript.Tree
	var decoder session.Decoder
	for i, message := range messages {
		event, err := decoder.Decode(message)
		if err != nil {
			return nil, fmt.Errorf("message number %d cannot be read", i+1)
		}
		tree.Add(event)
	}
	if messages != nil {
		history = new(tree.Latest().History)
	}
	return history, nil
}
