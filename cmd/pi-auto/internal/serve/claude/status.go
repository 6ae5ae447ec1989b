package claude

import (
	"strings"

	"pi-auto/cmd/pi-auto/internal/render"
	host "pi-auto/hosts/claude"
)

// Greet returns the status line of a session that has just begun.
func (s *Session) Greet(*struct{}) (News, error) { return News{Status: s.status()}, nil }

// status returns the status line: what is held or the turn's mode, the turn's model, and the tightest limit.
// Claude Code puts the plugin's name in front, and there is one provider, so neither is repeated.
func (s *Session) status() *string {
	line := s.FreshStatusLine()
	if line == "" {
		line, _ = s.StatusLine(s.leaf()) // the leaf is our own
	}
	words, limit, _ := strings.Cut(line, " · ")
	parts := []string{strings.TrimPrefix(words, "auto: ")}
	switch {
	case s.place.Kept.Off:
		parts[0] = "off"
	case s.unrouted:
		parts[0] = "not routing"
	case s.target.Model != "" && s.place.Kept.Hold.Model == "":
		parts = append(parts, s.target.String())
	}
	if limit != "" {
		parts = append(parts, strings.Replace(limit, host.Provider+" ", "plan ", 1))
	}
	return new(render.Clean(strings.ReplaceAll(strings.Join(parts, " · "), host.Provider+"/", "")))
}
