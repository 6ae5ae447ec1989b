package classifier

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/enum"
)

// A Profile is the kind of work that a turn is.
type Profile uint8

// The profiles. Balanced and Frontier change no pick.
const (
	Balanced Profile = iota
	Coder
	Deep
	Fast
	Vision
	Frontier
)

var profileNames = []string{"balanced", "coder", "deep", "fast", "vision", "frontier"}

func (p Profile) String() string { return profileNames[p] }

// Names lists the profiles' names.
func (Profile) Names() []string { return profileNames }

// MarshalText returns the profile's name.
func (p Profile) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a profile's name.
func (p *Profile) UnmarshalText(text []byte) error {
	return enum.Parse(p, "profile", profileNames, text)
}

// A Verdict is the classifier's view of a turn.
type Verdict struct {
	Mode    frontier.Mode `json:"mode"`
	Profile Profile       `json:"profile"`
	// Score lies in the mode's bucket.
	Score float64 `json:"score"`
}

var (
	// An unclosed block runs to the end: the reply was cut off while thinking.
	thinking = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^.*</think(?:ing)?>|<think(?:ing)?>.*$`)
	})
	field = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("\\b(mode|profile|score)[\"*`]*\\s*[=:]\\s*[\"*`]*([a-z]+|\\d*\\.?\\d+)")
	})
)

// Parse reads a reply. It needs a mode; a missing profile is balanced, and a
// missing score is the middle of the mode.
func Parse(reply string) (Verdict, bool) {
	fields := map[string]string{}
	for _, groups := range field().FindAllStringSubmatch(thinking().ReplaceAllString(strings.ToLower(reply), ""), -1) {
		fields[groups[1]] = groups[2]
	}
	var verdict Verdict
	if verdict.Mode.UnmarshalText([]byte(fields["mode"])) != nil {
		return Verdict{}, false
	}
	_ = verdict.Profile.UnmarshalText([]byte(fields["profile"])) // stays balanced
	verdict.Score = difficulty.Middle(verdict.Mode)
	if score, err := strconv.ParseFloat(fields["score"], 64); err == nil {
		verdict.Score = min(max(score, difficulty.Cutoffs[verdict.Mode]), difficulty.Cutoffs[verdict.Mode+1])
	}
	return verdict, true
}
