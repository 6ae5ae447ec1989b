package conversation

import (
	"slices"

	"pi-auto/difficulty"
	"pi-auto/router"
)

// Check reports what is wrong with the config, at the start of a session.
func (c *Conversation) Check() error {
	_, err := c.Reload()
	if err == nil {
		c.NoticeOnce(c.problems...)
	}
	return err
}

// A Status is how a conversation stands.
type Status struct {
	Router *router.Router
	Need   router.Need
	// Files are the configs in force, and Problems what is wrong with them.
	Files, Problems []string
	// Last is nil until a decision has been made.
	Last *Summary
	// Held says what the user has fixed, or is empty.
	Held string
	// Spend is the dollars that the session has recorded, on all its branches.
	Spend float64
}

// Status reads the config again, and returns how the conversation stands.
func (c *Conversation) Status(leaf string) (Status, error) {
	r, err := c.Reload()
	if err != nil {
		return Status{}, err
	}
	status := Status{Router: r, Need: c.Need(r), Files: c.files, Problems: c.problems, Last: c.last}
	if _, err := c.Workspace.Readings().Load(); err != nil {
		status.Problems = append(slices.Clone(status.Problems), err.Error())
	}
	if moment, _ := c.tree.At(leaf); moment.Hold != (difficulty.Hold{}) {
		status.Held = heldWords(moment.Hold)
	}
	for i := range c.tree.Replies {
		status.Spend += max(c.tree.Replies[i].Bill.Total, 0)
	}
	for _, charge := range c.tree.Charges {
		status.Spend += charge.Cost
	}
	return status, nil
}
