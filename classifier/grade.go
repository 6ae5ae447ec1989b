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

// Work is the kind of work that a turn is. Users know it as the classifier's "profile".
type Work uint8

// The kinds of work. Balanced and Frontier change no pick.
const (
	Balanced Work = iota
	Coder
	Deep
	Fast
	Vision
	Frontier
)

var workNames = []string{"balanced", "coder", "deep", "fast", "vision", "frontier"}

func (p Work) String() string { return workNames[p] }

// Names lists the names of the kinds.
func (Work) Names() []string { return workNames }

// MarshalText returns the name.
func (p Work) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a name.
func (p *Work) UnmarshalText(text []byte) error {
	return enum.Parse(p, "profile", workNames, text)
}

// A Grade is the classifier's view of a turn.
type Grade struct {
	Mode frontier.Mode `json:"mode"`
	Work Work          `json:"profile"`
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
func Parse(reply string) (Grade, bool) {
	fields := map[string]string{}
	for _, groups := range field().FindAllStringSubmatch(thinking().ReplaceAllString(strings.ToLower(reply), ""), -1) {
		fields[groups[1]] = groups[2]
	}
	var grade Grade
	if grade.Mode.UnmarshalText([]byte(fields["mode"])) != nil {
		return Grade{}, false
	}
	_ = grade.Work.UnmarshalText([]byte(fields["profile"])) // stays balanced
	grade.Score = difficulty.Middle(grade.Mode)
	if score, err := strconv.ParseFloat(fields["score"], 64); err == nil {
		grade.Score = min(max(score, difficulty.Cutoffs[grade.Mode]), difficulty.Cutoffs[grade.Mode+1])
	}
	return grade, true
}
