// Package conversation routes one live conversation with any agent: events go in, and decisions come out.
//
// The router decides one request at a time, and remembers nothing. A Conversation is what stands around it:
// it keeps the transcript, reads the config again at each turn, asks for the classifier's call, follows
// failures from one request to the next, and collects notices for the user. It makes no request to a model
// itself. An agent's adapter does that, and reports what came back.
package conversation

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"pi-auto/classifier"
	"pi-auto/difficulty"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/subagent"
	"pi-auto/router/task"
	"pi-auto/transcript"
	"pi-auto/workspace"
)

// A Conversation is one session of an agent. What must outlast it is stored in that session, so a new one
// loses only recent failures and the record of its own decisions. It is not safe for concurrent use.
type Conversation struct {
	Workspace workspace.Workspace
	// Now is the clock, and Agreed what the user has consented to. The caller sets both before each call.
	Now    time.Time
	Agreed string

	pool []model.Model
	tree transcript.Tree

	// router is nil until it is needed, and after a config error.
	router   *router.Router
	files    []string
	problems []string
	// Spend is counted even while the config is broken. lastGood is the latest router that there was, and
	// miscount the config's error if that hides a budget.
	loaded   bool
	lastGood *router.Router
	miscount error

	trouble    trouble
	limits     limitsSeen
	taskRouted task.Route
	breaker    classifier.Breaker
	last       *Summary
	subagents  subagent.History

	notices []string
	said    map[string]bool
}

// New returns an empty conversation. It has no project and no pool until it is opened.
func New(w workspace.Workspace) *Conversation {
	// Only the agent can say which project this is, and whether it trusts it.
	w.Project = ""
	return &Conversation{Workspace: w, said: map[string]bool{}}
}

// Open sets the project and the pool, at the start and whenever one of them changes.
func (c *Conversation) Open(project string, trusted bool, pool []model.Model) {
	c.Workspace.Project, c.Workspace.Distrusted, c.pool, c.router = project, !trusted, pool, nil
}

// Add adds an event to the transcript.
func (c *Conversation) Add(event *transcript.Event) { c.tree.Add(event) }

// A Place says what a request will send to its model.
type Place struct {
	// Leaf is the ID of the last event.
	Leaf string `json:"leaf"`
	// Direct, if set, is all that a call outside the conversation sends.
	Direct *difficulty.History `json:"-"`
}

func (c *Conversation) momentAt(leaf string) (transcript.Moment, error) {
	moment, known := c.tree.At(leaf)
	if !known {
		return moment, errors.New("the request names a session entry that was never sent")
	}
	return moment, nil
}

func (c *Conversation) requestAt(place *Place) (router.Request, error) {
	moment, err := c.momentAt(place.Leaf)
	request := router.RequestAt(&moment, c.tree.Replies, c.Now)
	if place.Direct != nil {
		request.Reason, request.History = router.Direct, *place.Direct
	}
	return request, err
}

// Reload reads the config again, and compiles it if it has changed.
func (c *Conversation) Reload() (*router.Router, error) {
	r, err := c.load()
	c.loaded, c.miscount = true, nil
	if err == nil {
		c.lastGood = r
	} else if c.Workspace.MentionsBudget() {
		c.miscount = err
	}
	return r, err
}

func (c *Conversation) load() (*router.Router, error) {
	old := c.router
	c.router = nil
	settings, err := c.Workspace.Settings()
	if err != nil {
		return nil, err
	}
	c.files = settings.Files
	sameEditions := old != nil && slices.Equal(old.Library().Imported, settings.Library.Imported)
	if sameEditions && reflect.DeepEqual(old.Config, settings.Config) {
		c.router = old
	} else {
		if c.router, err = router.New(settings.Config, c.pool, settings.Library); err != nil {
			return nil, err
		}
		c.problems = slices.Concat(settings.Notices, c.router.Warnings())
	}
	c.NoticeOnce(settings.Notices...)
	return c.router, nil
}

// current returns the router that the turn began with.
func (c *Conversation) current() (*router.Router, error) {
	if c.router != nil {
		return c.router, nil
	}
	return c.Reload()
}

// routerToSend returns the router for work that will reach a model. It fails if an untrusted project would
// spend through it without the user's consent.
func (c *Conversation) routerToSend(reason router.Reason) (*router.Router, error) {
	load := c.current
	if reason == router.UserTurn {
		load = c.Reload
	}
	r, err := load()
	if err != nil {
		return nil, err
	}
	return r, c.Workspace.Consent(r, c.Agreed)
}

// Need returns what any work must allow for now: the clock, the funds and the cooldowns.
func (c *Conversation) Need(r *router.Router) router.Need {
	if r.Config.Counts() {
		c.Workspace.Ledger().Settle(c.Now)
	}
	need, err := c.Workspace.Need(r, c.Now)
	if need.Funds != nil && need.Funds.Fault != nil {
		c.NoticeOnce(need.Funds.Stop(c.Now).Error())
	}
	if err != nil {
		c.NoticeOnce(err.Error())
	}
	return need
}
