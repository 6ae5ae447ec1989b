// Package subagent gives each subagent a model from the router's own frontier, by the kind of work that it does.
//
// Classify puts an Agent in a Tier, from fast to oracle, by its name, description and tools. The Stance says
// how far all tiers lean towards saving or towards quality. A tier and a stance together give the goal that
// the router is asked to meet. The Config, known to users as the policy, sets the stance, and can name a model
// for a tier or for one agent.
//
// Terms are what the user has settled about one launch, such as a held model or a scope, and they outrank the
// policy. A Dispatcher weighs all of these, and returns a Decision with the steps that led to it.
package subagent

import (
	"pi-auto/frontier"
	"pi-auto/internal/enum"
	"pi-auto/router"
)

// A Tier is a kind of subagent work.
type Tier uint8

// The tiers, lightest first.
const (
	Fast Tier = iota
	Research
	Build
	Reason
	Architect
	Oracle
)

// Tiers lists the tiers, lightest first.
var Tiers = [...]Tier{Fast, Research, Build, Reason, Architect, Oracle}

var tierNames = []string{"fast", "research", "build", "reason", "architect", "oracle"}

func (t Tier) String() string { return tierNames[t] }

// Names lists the tiers' names.
func (Tier) Names() []string { return tierNames }

// MarshalText returns the tier's name.
func (t Tier) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a tier's name.
func (t *Tier) UnmarshalText(text []byte) error { return enum.Parse(t, "tier", tierNames, text) }

// analytic reports whether the tier's work needs a reasoning model.
func (t Tier) analytic() bool { return t >= Reason }

// A Stance shifts every tier towards saving or towards rigour. Users know it as the subagents' "profile".
type Stance uint8

// The stances.
const (
	Balanced Stance = iota
	QuotaSaver
	Quality
)

var stanceNames = []string{"balanced", "quota-saver", "quality"}

func (p Stance) String() string { return stanceNames[p] }

// Names lists the stances' names.
func (Stance) Names() []string { return stanceNames }

// MarshalText returns the stance's name.
func (p Stance) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a stance's name.
func (p *Stance) UnmarshalText(text []byte) error {
	return enum.Parse(p, "profile", stanceNames, text)
}

var (
	cheapest   = router.Goal{Kind: router.Cheapest}
	low        = router.Goal{Mode: frontier.Low}
	medium     = router.Goal{Mode: frontier.Medium}
	high       = router.Goal{Mode: frontier.High}
	bestOfHigh = router.Goal{Mode: frontier.High, Kind: router.BestOfMode}
	ultra      = router.Goal{Mode: frontier.Ultra}
	best       = router.Goal{Mode: frontier.Ultra, Kind: router.BestOfMode}
)

var goals = [...][len(Tiers)]router.Goal{
	QuotaSaver: {cheapest, cheapest, low, low, medium, high},
	Balanced:   {cheapest, low, medium, high, bestOfHigh, best},
	Quality:    {low, medium, medium, bestOfHigh, ultra, best},
}
