package conversation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"pi-auto/difficulty"
	"pi-auto/router"
	"pi-auto/transcript"
)

// A LastTurn is what the agent knows of the turn that is to run again, and the transcript does not.
type LastTurn struct {
	// Running is set while the turn has not ended.
	Running bool `json:"running"`
	// Start is the ID of the user message that opened it, or empty if there is none.
	Start string `json:"start"`
	// Said is the text of that message, and of any that the user added while the turn ran.
	Said []string `json:"said"`
	// Changed names the files that the turn has edited.
	Changed []string `json:"changed"`
	// Earlier is set if the turn was itself a retry.
	Earlier *Tries `json:"earlier"`
}

// Tries is what a retry carries over from the tries before it. The agent stores it in front of the new prompt.
type Tries struct {
	Rejected []transcript.Try `json:"rejected"`
	// Briefing is what was added to the user's prompt. The next retry takes it off again.
	Briefing string   `json:"briefing"`
	Notes    []string `json:"notes,omitempty"`
	Changed  []string `json:"changed,omitempty"`
}

// A Retry tells the agent to go back to before the turn, store Tries and send Prompt.
type Retry struct {
	Tries  Tries  `json:"tries"`
	Prompt string `json:"prompt"`
	// Notice tells the user where the turn goes.
	Notice string `json:"notice"`
}

// retry decides the pick once ahead of time, so that a retry that cannot run leaves the session where it is.
func (c *Conversation) retry(q *SteerQuery, note string) (Steering, error) {
	turn := &q.LastTurn
	if !q.Routed {
		return Steering{}, errors.New("you picked this model by hand; select pi-router/auto with /model, then retry")
	}
	if turn.Running {
		return Steering{}, errors.New("a turn is running; let it end or stop it with Esc, then run /auto retry")
	}
	if turn.Start == "" || len(turn.Said) == 0 {
		return Steering{}, errors.New("there is no turn to retry yet")
	}
	end, _ := c.momentAt(q.Leaf)
	request, err := c.requestAt(&Place{Leaf: turn.Start})
	if err != nil {
		return Steering{}, err
	}
	r, err := c.routerToSend(router.UserTurn)
	if err != nil {
		return Steering{}, err
	}
	var tries Tries
	if turn.Earlier != nil {
		tries = *turn.Earlier
	}
	start, _ := c.momentAt(turn.Start)
	tries.Rejected = transcript.TriesSince(&start, &end, c.tree.Replies)
	if len(tries.Rejected) == 0 {
		return Steering{}, errors.New("no model has answered the last prompt, so there is nothing to retry; send it again")
	}
	request.Hold, request.Rejected, request.Thinking = end.Hold, tries.Rejected, q.Thinking
	request.Under(c.Need(r))
	decision, err := r.Decide(&request)
	if err != nil {
		return Steering{}, fmt.Errorf("cannot retry: %w", err)
	}
	said := slices.Clone(turn.Said)
	// A pin that a template left in the prompt would undo a hold that was made since.
	_, said[0] = difficulty.CutPin(strings.TrimSuffix(said[0], tries.Briefing))
	tries.add(note, turn.Changed)
	notice := fmt.Sprintf("trying again on %s; files stay as they are", decision.Route)
	return Steering{Retry: &Retry{tries, strings.Join(said, "\n\n") + tries.Briefing, notice}}, nil
}

func (t *Tries) add(note string, changed []string) {
	if note != "" {
		t.Notes = append(t.Notes, note)
	}
	t.Changed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Changed, changed))))
	lines := []string{"\n\n---", "An earlier attempt at this was turned down."}
	for _, note := range t.Notes {
		lines = append(lines, "The user's note on it: "+note)
	}
	if len(t.Changed) > 0 {
		lines = append(lines, "It changed these files, and the changes are still there:")
	}
	for _, name := range t.Changed {
		lines = append(lines, fmt.Sprintf("- %q", name))
	}
	t.Briefing = strings.Join(lines, "\n")
}
