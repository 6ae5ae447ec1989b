package conversation

import (
	json "github.com/goccy/go-json"

	"pi-auto/difficulty"
	"pi-auto/router"
)

// A OneOffQuery asks for a decision outside any session, on behalf of another program.
type OneOffQuery struct {
	// Hint is "auto", a mode or a model.
	Hint    string             `json:"hint"`
	History difficulty.History `json:"-"`
	// Config, if given, is used instead of the user's file.
	Config json.RawMessage `json:"config"`
	// FilterQuota is false to ignore cooldowns.
	FilterQuota bool `json:"filterQuota"`
}

// OneOff makes one decision that the conversation does not remember.
func (c *Conversation) OneOff(q *OneOffQuery) (Summary, error) {
	r, err := c.routerFor(q.Config)
	if err != nil {
		return Summary{}, err
	}
	request := router.Request{Now: c.Now, History: q.History}
	if request.Under(c.Need(r)); !q.FilterQuota {
		request.Cooldowns = nil
	}
	if q.Hint != "" && q.Hint != "auto" {
		request.Pin = difficulty.Pin("@" + q.Hint)
		if _, isMode := request.Pin.Mode(); !isMode {
			request.Pin = difficulty.Pin("@model:" + q.Hint)
		}
	}
	decision, err := r.Decide(&request)
	if err != nil {
		return Summary{}, err
	}
	return SummaryOf(r, &request, decision), nil
}

func (c *Conversation) routerFor(configText []byte) (*router.Router, error) {
	if len(configText) == 0 {
		return c.routerToSend(router.UserTurn)
	}
	library, err := c.Workspace.Library()
	if err != nil {
		return nil, err
	}
	config, err := router.DefaultConfig().Merge("cfg", configText, library)
	if err != nil {
		return nil, err
	}
	config.Host = c.Workspace.Host()
	return router.New(config, c.pool, library)
}
