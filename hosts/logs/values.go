package logs

import (
	"strings"
	"time"

	"pi-auto/canonical"
	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/internal/jsonscan"
	"pi-auto/pi/catalog"
)

// Chars counts the characters of a text without decoding it.
func Chars(text jsonscan.Text) int { return max(0, difficulty.Text(text).Chars-text.Escaping()) }

// Joined decodes the text blocks of a message, each on a line of its own.
func Joined(texts []jsonscan.Text) string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = text.String()
	}
	return strings.Join(lines, "\n")
}

// Tokens bounds one request's count, so that sums cannot overflow.
func Tokens(count int) int { return min(count, costs.Largest) }

// UnixMilli reads a time in RFC 3339. It returns 0 for anything else.
func UnixMilli(text jsonscan.Text) int64 {
	var at time.Time
	if at.UnmarshalText(text) != nil {
		return 0
	}
	return at.UnixMilli()
}

// A PriceList prices requests for agents that log no bill. The zero value is ready.
type PriceList struct{ byID map[string]*costs.Prices }

// Of returns a model's list prices, which are zero if the catalogue lacks it.
func (l *PriceList) Of(id string) *costs.Prices {
	if l.byID[id] == nil {
		if l.byID == nil {
			l.byID = map[string]*costs.Prices{}
		}
		prices, _ := catalog.ListPrices(canonical.NameOf("", id).Own)
		l.byID[id] = &prices
	}
	return l.byID[id]
}

// RoughChars is a text's length as it is written, which spares two passes over most of a log. It is near enough for
// a context's size, which needs an estimate only until the next reply has a count of tokens.
func RoughChars(text jsonscan.Text) int { return len(text) }

// Skippable reports whether a reader that needs nothing more of a line may leave the rest unread. A short line costs
// little to check to its end, and one that is cut off must be reported.
func Skippable(line []byte) bool { return len(line) > 1<<10 && line[len(line)-1] == '}' }
