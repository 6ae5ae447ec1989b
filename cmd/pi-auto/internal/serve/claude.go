package serve

import (
	"fmt"

	"pi-auto/cmd/pi-auto/internal/serve/claude"
)

// handleClaude answers the Claude Code plugin. Its session's conversation becomes the server's.
func (s *server) handleClaude(r *request) (any, error) {
	_, err := call(r, func(place *claude.Place) (none, error) {
		now := s.Now
		s.claude = claude.At(s.claude, s.workspace, place)
		s.Conversation, s.claude.Now = s.claude.Conversation, now
		return none{}, nil
	})
	if err != nil {
		return nil, err
	}
	switch r.Method {
	case "claude.open":
		return call(r, s.claude.Greet)
	case "claude.prompt":
		return call(r, s.claude.Prompt)
	case "claude.step":
		return call(r, s.claude.Step)
	case "claude.heard":
		return call(r, s.claude.Heard)
	case "claude.command":
		return call(r, s.claude.Command)
	}
	return nil, fmt.Errorf("unknown method %.40q", r.Method)
}
