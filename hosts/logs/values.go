package logs

import (
	"time"

	"pi-auto/canonical"
	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/internal/jsonscan"
	"pi-auto/pi/catalog"
)

// Chars counts the characters of a text without decoding it.
func Chars(text jsonscan.Text) int { return max(0, difficulty.Text(text).Chars-text.Escaping()) }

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
