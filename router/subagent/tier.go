// Package subagent gives each subagent a model from the router's own frontier,
// by the kind of work that it does.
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

// A Profile shifts every tier towards saving or towards rigour.
type Profile uint8

// The profiles.
const (
	Balanced Profile = iota
	QuotaSaver
	Quality
)

var profileNames = []string{"balanced", "quota-saver", "quality"}

func (p Profile) String() string { return profileNames[p] }

// Names lists the profiles' names.
func (Profile) Names() []string { return profileNames }

// MarshalText returns the profile's name.
func (p Profile) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a profile's name.
func (p *Profile) UnmarshalText(text []byte) error {
	return enum.Parse(p, "profile", profileNames, text)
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
