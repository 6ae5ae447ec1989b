package claude

import (
	"errors"
	"strings"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/conversation"
	"pi-auto/difficulty"
	host "pi-auto/hosts/claude"
)

// A Prompt is one that the user has typed.
type Prompt struct {
	Text string `json:"text"`
}

// A Cut is the prompt that the model is to get.
type Cut struct {
	News
	Text string `json:"text"`
	// Context is for the model, and is not shown.
	Context []string `json:"context,omitempty"`
	// Drop, if set, says why nothing is to be sent.
	Drop string `json:"drop,omitempty"`
}

// Prompt takes the pin off a prompt.
func (s *Session) Prompt(p *Prompt) (Cut, error) {
	cut, err := s.CutPin(s.leaf(), p.Text)
	if err != nil || cut.Pin == "" && cut.Hold == nil {
		return Cut{Text: p.Text, Context: s.instructions()}, err
	}
	result := Cut{Text: cut.Text}
	if cut.Hold != nil {
		steered, err := s.Command(&Command{cut.Hold.Model})
		if result.News = steered.News; err != nil {
			return Cut{Drop: render.Clean(err.Error())}, nil
		}
		s.NoticeOnce(steered.Text)
	} else if s.place.Kept.Off {
		s.NoticeOnce("routing is off, so a pin does nothing; /auto reset turns it on")
	}
	if strings.TrimSpace(cut.Text) == "" {
		result.Drop = "pi-auto: there is no prompt after the pin"
	} else if cut.Pin != "" {
		s.pins[cut.Text] = cut.Pin
	}
	return result, nil
}

func (s *Session) instructions() []string {
	// The first step reports a broken config.
	if text, _ := s.Instructions(); text != "" && s.place.Kept == (Kept{Version: keptVersion}) {
		return []string{text}
	}
	return nil
}

// A Command is the words after /auto.
type Command struct {
	Words string `json:"words"`
}

// A Reply is what /auto prints.
type Reply struct {
	News
	Text string `json:"text"`
}

// Command carries out /auto.
func (s *Session) Command(c *Command) (Reply, error) {
	words := strings.TrimSpace(c.Words)
	switch word, _, _ := strings.Cut(strings.ToLower(words), " "); word {
	case "":
		return s.report()
	case "off":
		news := News{Kept: s.keep(Kept{Off: true}), Status: s.status()}
		return Reply{news, "requests stay on the session's own model until /auto reset; budgets still apply"}, nil
	case "retry":
		return Reply{}, errors.New("a plugin cannot take a turn back; use /rewind, then send the prompt with a pin")
	case "reset", "on":
		words = "reset"
		s.offer(host.Models())
	}
	// There is one provider, so its name may be left out.
	if strings.HasPrefix(strings.ToLower(words), "claude-") {
		words = host.Provider + "/" + words
	}
	steering, err := s.Steer(&conversation.SteerQuery{Leaf: s.leaf(), Words: words, Routed: true, OwnWord: "off"})
	reply := Reply{Text: render.Clean(steering.Text)}
	if err == nil && steering.Hold != nil {
		reply.Kept = s.hold(*steering.Hold)
	}
	reply.Status = s.status()
	return reply, err
}

func (s *Session) hold(hold difficulty.Hold) *Kept {
	kept := s.keep(Kept{Hold: hold})
	// The status line is to say so, and no longer describe the last turn.
	_, _ = s.StatusLine(s.leaf())
	s.target = conversation.Target{}
	return kept
}

func (s *Session) report() (Reply, error) {
	status, err := s.Status(s.leaf())
	if err != nil {
		return Reply{}, err
	}
	if s.place.Kept.Off {
		status.Held = "on its own model, with routing off,"
	}
	return Reply{Text: render.LivePage(&status, "Claude Code").String()}, nil
}
