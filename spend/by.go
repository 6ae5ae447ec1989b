package spend

import (
	"cmp"
	"time"

	"pi-auto/internal/enum"
	"pi-auto/router/funds"
)

// By is what a report's rows stand for.
type By uint8

// The ways to group requests.
const (
	Day By = iota
	// Week is keyed by its Monday.
	Week
	Month
	Model
	Provider
	// Project is the folder that a session was started in.
	Project
	// Agent is the program that wrote the log.
	Agent
	Kind
)

// The keys by Kind.
const (
	turn     = "turn"
	subagent = "subagent"
	sideCall = "side call"
)

// unknown is the key of a request whose log does not tell.
const unknown = "unknown"

var byNames = []string{"day", "week", "month", "model", "provider", "project", "agent", "kind"}

func (b By) String() string { return byNames[b] }

// Names lists the choices.
func (By) Names() []string { return byNames }

// UnmarshalText reads a name.
func (b *By) UnmarshalText(text []byte) error { return enum.Parse(b, "grouping", byNames, text) }

func (b By) isDate() bool { return b <= Month }

func (b By) keyOf(i *item) string {
	if b.isDate() && i.at.UnixMilli() == 0 {
		return unknown
	}
	switch b {
	case Day:
		return i.at.Format(time.DateOnly)
	case Week:
		monday, _ := funds.Week.Bounds(i.at)
		return monday.Format(time.DateOnly)
	case Month:
		return i.at.Format("2006-01")
	case Model:
		if i.model == "" || i.model == "/" {
			return unknown
		}
		return i.model
	case Provider:
		return cmp.Or(i.provider(), unknown)
	case Project:
		// A subagent may work in a folder of its own, such as a worktree.
		return cmp.Or(i.session.Project, i.log.Project, unknown)
	case Agent:
		return i.log.Agent
	default:
		return i.kind
	}
}
