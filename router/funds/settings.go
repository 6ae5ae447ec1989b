package funds

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/xhit/go-str2duration/v2"
)

// Settings are the keys "plans" and "budget" of the config.
type Settings struct {
	Plans  map[string]PlanSetting `json:"plans" short:"bool" doc:"For each provider, whether it is a subscription. Otherwise its answers decide."`
	Budget Caps                   `json:"budget" doc:"The most cash to spend, in dollars. 0 means none at all."`
}

// Counts reports whether spend has to be counted, for a budget or an allowance.
func (s *Settings) Counts() bool {
	for _, plan := range s.Plans {
		if plan.IsPlan() && len(plan.Allowance) > 0 {
			return true
		}
	}
	return s.Budget != Caps{}
}

// A PlanSetting is what the user says of one provider.
type PlanSetting struct {
	Enabled   *bool            `json:"enabled" doc:"false makes the provider cash, whatever its answers say."`
	Allowance map[Span]float64 `json:"allowance" above:"0" doc:"Dollars at list price for each window, such as 5h or 7d, where the provider sends no readings."`
}

// IsPlan reports whether the provider is a subscription.
func (p PlanSetting) IsPlan() bool { return p.Enabled == nil || *p.Enabled }

// Caps holds the budget of each period that has one.
type Caps struct {
	Session *float64 `json:"session" min:"0" doc:"For one session with its subagents."`
	Day     *float64 `json:"day" min:"0" doc:"From local midnight."`
	Week    *float64 `json:"week" min:"0" doc:"From Monday."`
	Month   *float64 `json:"month" min:"0" doc:"From the first of the month."`
}

// Of returns a period's cap, if it has one.
func (c *Caps) Of(period Period) (dollars float64, set bool) {
	if limit := [...]*float64{c.Session, c.Day, c.Week, c.Month}[period]; limit != nil {
		return *limit, true
	}
	return 0, false
}

// Lower takes each cap of other that is below its own, and reports whether there was one.
func (c *Caps) Lower(other Caps) (lowered bool) {
	for period, own := range [...]**float64{&c.Session, &c.Day, &c.Week, &c.Month} {
		if limit, set := other.Of(Period(period)); set && (*own == nil || limit < **own) {
			*own, lowered = &limit, true
		}
	}
	return lowered
}

// A Span is the length of a plan's window as people write it, such as "5h" or "7d".
type Span string

const (
	day         = 24 * time.Hour
	longestSpan = 366 * day
)

// SpanOf names a length in the largest unit that divides it.
func SpanOf(length time.Duration) Span {
	switch {
	case length%day == 0:
		return Span(fmt.Sprintf("%dd", length/day))
	case length%time.Hour == 0:
		return Span(fmt.Sprintf("%dh", length/time.Hour))
	}
	return Span(fmt.Sprintf("%dm", length/time.Minute))
}

// UnmarshalText reads a span, and gives equal lengths one name.
func (s *Span) UnmarshalText(text []byte) error {
	length, err := str2duration.ParseDuration(strings.ToLower(strings.TrimSpace(string(text))))
	if err != nil || length < time.Minute || length > longestSpan {
		return fmt.Errorf("%q is not a window such as 5h, 7d or 30d", text)
	}
	*s = SpanOf(length)
	return nil
}

// Length returns how long the span is, or 0 if it is not one.
func (s Span) Length() time.Duration {
	length, _ := str2duration.ParseDuration(string(s))
	return length
}

// Compare orders spans from the shortest.
func (s Span) Compare(other Span) int { return cmp.Compare(s.Length(), other.Length()) }
