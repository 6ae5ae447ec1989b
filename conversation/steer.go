package conversation

import (
	"cmp"
	"fmt"
	"strings"

	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/suggest"
	"pi-auto/model"
	"pi-auto/router"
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

// The words of a steering command, other than a mode or a model.
const (
	allowWord = "allow"
	resetWord = "reset"
	retryWord = "retry"
)

// A SteerQuery is a change that the user asks for.
type SteerQuery struct {
	Leaf string `json:"leaf"`
	// Words are a mode, a model, "reset", "allow" with dollars, or "retry" with an optional note.
	Words string `json:"words"`
	// Routed is false while the user has picked a model by hand.
	Routed   bool        `json:"routed"`
	Thinking model.Level `json:"thinking"`
	// OwnWord, if set, is a word that the agent handles itself, and offers in place of "retry".
	OwnWord string `json:"-"`
	// LastTurn is needed only for a retry.
	LastTurn LastTurn `json:"lastTurn"`
}

// A Steering is what the agent is to do about a SteerQuery: store the hold, or start the retry.
type Steering struct {
	Hold  *difficulty.Hold `json:"hold,omitempty"`
	Retry *Retry           `json:"retry,omitempty"`
	// Text tells the user what was done.
	Text string `json:"text"`
}

// Steer carries out a steering command.
func (c *Conversation) Steer(q *SteerQuery) (Steering, error) {
	moment, err := c.momentAt(q.Leaf)
	if err != nil {
		return Steering{}, err
	}
	word, rest := firstWord(q.Words)
	hold := moment.Hold
	_, isMode := difficulty.Pin("@" + word).Mode()
	switch {
	case strings.EqualFold(word, retryWord):
		return c.retry(q, rest)
	case strings.EqualFold(word, allowWord):
		return c.allow(rest)
	case rest != "" && (isMode || strings.EqualFold(word, resetWord)):
		return Steering{}, fmt.Errorf("/auto %s takes nothing after it; send the prompt on its own", word)
	case strings.EqualFold(word, resetWord):
		return Steering{Hold: &difficulty.Hold{}, Text: "routing is automatic again"}, nil
	case isMode:
		// A named model stays: it may have been named to keep the session private.
		hold.Pin, hold.Level = difficulty.Pin("@"+strings.ToLower(word)), model.NoLevel
	default:
		if hold, err = c.holdOn(strings.TrimSpace(q.Words), cmp.Or(q.OwnWord, retryWord)); err != nil {
			return Steering{}, err
		}
	}
	text := heldWords(hold) + " until /auto reset"
	if !q.Routed && hold.Model == "" {
		text += "; it applies once you select pi-router/auto with /model"
	}
	return Steering{Hold: &hold, Text: text}, nil
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if fields := strings.Fields(text); len(fields) > 0 {
		word = fields[0]
	}
	return word, strings.TrimSpace(text[len(word):])
}

func (c *Conversation) holdOn(name, otherWord string) (difficulty.Hold, error) {
	r, err := c.Reload()
	if err != nil {
		return difficulty.Hold{}, err
	}
	if _, _, err = r.Find(name); err != nil && !strings.Contains(name, "/") {
		hint := suggest.Hint(name, append(frontier.Low.Names(), otherWord, resetWord, allowWord))
		if matches := c.modelsLike(name); hint == "" && len(matches) == 1 {
			hint = fmt.Sprintf("; did you mean %q?", matches[0].Value)
		}
		words := "low, medium, high, ultra, provider/id, allow, " + otherWord + " or reset"
		err = fmt.Errorf("/auto takes %s, not %.80q%s", words, name, hint)
	}
	return difficulty.Hold{Model: name}, err
}

// A Completion is one way to finish a steering command.
type Completion struct {
	Value       string `json:"value"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
}

// Completions lists the words that begin with what was typed, and the models that contain it.
func (c *Conversation) Completions(typed string) (list []Completion) {
	if amounts := amountsLike(typed); amounts != nil && strings.HasSuffix(typed, " ") {
		return amounts
	}
	offer := func(word, description string) {
		if strings.HasPrefix(word, strings.ToLower(typed)) {
			list = append(list, Completion{word, word, description})
		}
	}
	offer(retryWord, "run the last turn again on another model")
	for _, mode := range frontier.Low.Names() {
		offer(mode, "hold this mode")
	}
	offer(resetWord, "route automatically again")
	offer(allowWord, "add dollars to the budgets for this session")
	// A word that is complete must not turn into a model when the user presses Enter.
	if len(list) == 1 && strings.EqualFold(list[0].Value, typed) {
		return nil
	}
	return append(list, c.modelsLike(typed)...)
}

func (c *Conversation) modelsLike(typed string) (list []Completion) {
	for _, m := range c.pool {
		key := m.Key()
		if strings.EqualFold(key, typed) {
			return nil
		}
		if strings.Contains(strings.ToLower(key), strings.ToLower(typed)) {
			list = append(list, Completion{Value: key, Label: key})
		}
	}
	return list
}

// heldWords describes a hold, as in "held on local/private, at high".
func heldWords(hold difficulty.Hold) string {
	var parts []string
	if hold.Model != "" {
		parts = append(parts, "on "+hold.Model)
	}
	if mode, ok := hold.Pin.Mode(); ok {
		parts = append(parts, "at "+mode.String())
	}
	if hold.Level != model.NoLevel {
		parts = append(parts, "with thinking "+hold.Level.String())
	}
	return "held " + strings.Join(parts, ", ")
}

// statusLine is a few words on what is held, or else on the turn that is under way, if there is one.
func statusLine(hold difficulty.Hold, d *router.Decision) string {
	switch {
	case hold != difficulty.Hold{}:
		return "auto: " + heldWords(hold)
	case d == nil:
		return "auto"
	case d.State.Retried:
		return "auto: retry"
	case d.State.HandedDown:
		return "auto: handed down"
	}
	return "auto: " + d.ModeName()
}

// StatusLine returns the status line between turns, after the event leaf.
func (c *Conversation) StatusLine(leaf string) (string, error) {
	moment, err := c.momentAt(leaf)
	return c.withCurrentLimit(statusLine(moment.Hold, nil)), err
}

// Instructions returns what the agent is to add to its system prompt, if anything.
func (c *Conversation) Instructions() (string, error) {
	r, err := c.Reload()
	if err != nil || r.Config.HandDown == nil {
		return "", err
	}
	return router.HandDownRequest, nil
}

// MayInstruct reports whether Instructions is worth a call, by the config that was read last.
func (c *Conversation) MayInstruct() bool { return c.router == nil || c.router.Config.HandDown != nil }
