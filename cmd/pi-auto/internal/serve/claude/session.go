// Package claude answers the Claude Code plugin, by way of a conversation.
//
// Pi sends its session's entries, and stores the router's state among them. Claude Code offers a plugin neither. So a
// Session makes its own events from each prompt, step and answer, and keeps the state. A step is one request to a
// model. What must outlast the program, the Kept, goes back to the plugin's store whenever it changes.
package claude

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"pi-auto/conversation"
	"pi-auto/difficulty"
	host "pi-auto/hosts/claude"
	"pi-auto/model"
	"pi-auto/transcript"
	"pi-auto/workspace"
)

const keptVersion = 1

// Kept is what the user has settled for a session. It is a stored format.
type Kept struct {
	Version int             `json:"version"`
	Hold    difficulty.Hold `json:"hold,omitzero"`
	// Off leaves every request on the session's own model.
	Off bool `json:"off,omitempty"`
}

// A Place comes with every call.
type Place struct {
	Session string `json:"session"`
	Project string `json:"project"`
	// SessionModel is the one that Claude Code itself has selected.
	SessionModel string `json:"sessionModel"`
	Kept         Kept   `json:"kept"`
	// Switch is the variable PI_AUTO. With "off", a session starts as /auto off would leave it.
	Switch string `json:"switch"`
}

// News goes back with every result.
type News struct {
	// Kept is set if it has changed.
	Kept *Kept `json:"kept,omitempty"`
	// Status is set if there is a new status line.
	Status *string `json:"status,omitempty"`
}

// A Session is one of Claude Code's.
type Session struct {
	*conversation.Conversation
	place Place
	// pool is what the client can run, less the models that have failed, which are back at restoreAt.
	pool      []model.Model
	restoreAt time.Time
	// events counts those that were added. Each has its number as its id.
	events int
	state  json.RawMessage
	// target is the latest of the session's own requests, and own what Claude Code would have sent in its place.
	target conversation.Target
	own    selection
	// edited is set once the turn has an edit.
	edited bool
	// unrouted is set while something keeps the turns on the session's own model.
	unrouted bool
	// pins wait for their turns, by the text that is left of their prompts.
	pins   map[string]difficulty.Pin
	agents map[string]conversation.Target
}

// At returns the session of a call: the last one, unless the user has cleared it or resumed another.
func At(last *Session, w workspace.Workspace, place *Place) *Session {
	s := last
	if s == nil || s.place.Session != place.Session {
		w.Session, w.Account = place.Session, workspace.Account{Provider: host.Provider, Plan: host.Plan}
		if last != nil {
			w.Account = last.Workspace.Account // the process is signed in as before
		}
		s = &Session{Conversation: conversation.New(w), pool: host.Models()}
		s.pins, s.agents = map[string]difficulty.Pin{}, map[string]conversation.Target{}
		s.keep(Kept{Hold: place.Kept.Hold, Off: place.Kept.Off || strings.EqualFold(place.Switch, "off")})
	}
	// Whether the project's files count is Pi's record to say, since they are Pi's files.
	if s != last || s.place.Project != place.Project {
		s.Open(place.Project, true, s.pool)
	}
	s.place.Session, s.place.Project, s.place.SessionModel = place.Session, place.Project, host.BareID(place.SessionModel)
	return s
}

func (s *Session) add(event transcript.Event) {
	s.events++
	event.ID, event.Time = s.leaf(), s.Now.UnixMilli()
	s.Add(&event)
}

func (s *Session) leaf() string { return strconv.Itoa(s.events) }

func (s *Session) keep(kept Kept) *Kept {
	kept.Version = keptVersion
	s.place.Kept = kept
	s.add(transcript.Event{Kind: transcript.Held, Hold: kept.Hold})
	return &kept
}

func keyOf(id string) string { return host.Provider + "/" + host.BareID(id) }

func (s *Session) offer(pool []model.Model) {
	s.pool = pool
	s.Open(s.place.Project, true, pool)
}

func (s *Session) find(key string) (model.Model, bool) {
	if at := slices.IndexFunc(s.pool, func(m model.Model) bool { return m.Key() == key }); at >= 0 {
		return s.pool[at], true
	}
	return model.Model{}, false
}
