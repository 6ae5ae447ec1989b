package ledger

import (
	"errors"
	"slices"
	"time"

	"pi-auto/router/funds"
)

// What is forgotten goes by count and not by age, so that no wrong clock can erase anything.
const (
	mostDays     = 100
	mostSessions = 1000
)

// An Entry is one change to the book.
type Entry struct {
	// ID, if set, lets an entry be offered twice and count once.
	ID string `json:"id,omitempty"`
	// At is in the writer's zone, whose calendar gives the entry its date.
	At      time.Time `json:"at"`
	Session string    `json:"session,omitempty"`
	Cash    float64   `json:"cash,omitempty"`
	// Listed is dollars at list price, for each of those Windows of the provider Plan.
	Plan    string       `json:"plan,omitempty"`
	Windows []funds.Span `json:"windows,omitempty"`
	Listed  float64      `json:"listed,omitempty"`
	// Allowed is what the user adds to the session's budgets.
	Allowed float64 `json:"allowed,omitempty"`
	// Warned names a period whose warning has been given.
	Warned string `json:"warned,omitempty"`
	// Rewound says that the clock was found to be behind the book.
	Rewound bool `json:"rewound,omitempty"`
}

func (e *Entry) check() error {
	if e.At.IsZero() || !(min(e.Cash, e.Listed, e.Allowed) >= 0) {
		return errors.New("an entry needs a time, and no amount below zero")
	}
	return nil
}

// A date is written as 2027-01-06, so that dates sort as text.
type date string

func dateOf(at time.Time) date { return date(at.Format(time.DateOnly)) }

// A dateRange includes its start and not its end.
type dateRange struct{ start, end date }

func datesOf(period funds.Period, now time.Time) dateRange {
	start, end := period.Bounds(now)
	return dateRange{dateOf(start), dateOf(end)}
}

func (r dateRange) has(d date) bool { return r.start <= d && d < r.end }

// A Book is the sum of some entries. Its days and sessions are in the order in which they last changed.
type Book struct {
	Days     []day                                 `json:"days"`
	Sessions []session                             `json:"sessions,omitempty"`
	Meters   map[string]map[funds.Span]funds.Meter `json:"meters,omitempty"`
	// Warnings has the date of each calendar period's last warning.
	Warnings map[string]date `json:"warnings,omitempty"`
}

type day struct {
	Date date    `json:"date"`
	Cash float64 `json:"cash"`
	// SeenOn is an earlier date that the clock went back to. The cash counts there too, as either could be right.
	SeenOn date `json:"seenOn,omitempty"`
}

// ahead reports whether the day is in the future, and has not been seen from today or earlier.
func (d *day) ahead(today date) bool { return d.Date > today && (d.SeenOn == "" || d.SeenOn > today) }

type session struct {
	ID      string           `json:"id"`
	Cash    float64          `json:"cash"`
	Allowed map[date]float64 `json:"allowed,omitempty"`
	Warned  bool             `json:"warned,omitempty"`
}

func (b *Book) check() error {
	badDay := func(d day) bool {
		_, err := time.Parse(time.DateOnly, string(d.Date))
		return err != nil || d.Cash < 0
	}
	badSession := func(s session) bool { return s.ID == "" || s.Cash < 0 }
	if b.Days == nil || slices.ContainsFunc(b.Days, badDay) || slices.ContainsFunc(b.Sessions, badSession) {
		return errors.New("its totals are missing or impossible")
	}
	return nil
}

func (b *Book) add(e *Entry) {
	today := dateOf(e.At)
	if e.Cash > 0 {
		d := touch(&b.Days, mostDays, func(d *day) bool { return d.Date == today })
		*d = day{Date: today, Cash: d.Cash + e.Cash}
	}
	if e.Session != "" {
		s := touch(&b.Sessions, mostSessions, func(s *session) bool { return s.ID == e.Session })
		s.ID, s.Cash, s.Warned = e.Session, s.Cash+e.Cash, s.Warned || e.Warned == funds.Session.String()
		if e.Allowed > 0 {
			s.Allowed = with(s.Allowed, today, s.Allowed[today]+e.Allowed)
		}
	}
	for _, span := range e.Windows {
		b.meter(e.Plan, span, e.At, e.Listed)
	}
	if e.Warned != "" {
		b.Warnings = with(b.Warnings, e.Warned, today)
	}
	if e.Rewound {
		b.rewind(e.At)
	}
}

func (b *Book) meter(plan string, span funds.Span, at time.Time, dollars float64) {
	meter := b.Meters[plan][span]
	meter.Add(at, span.Length(), dollars)
	b.Meters = with(b.Meters, plan, with(b.Meters[plan], span, meter))
}

// rewind ties what lies in the future to this moment. Otherwise it would weigh on every period until then.
func (b *Book) rewind(now time.Time) {
	for i := range b.Days {
		if d := &b.Days[i]; d.ahead(dateOf(now)) {
			d.SeenOn = dateOf(now)
		}
	}
	for plan, meters := range b.Meters {
		for span, meter := range meters {
			if meter.ResetsAt.After(now) {
				b.meter(plan, span, now, 0)
			}
		}
	}
}

// aheadOf reports whether the book holds anything that the clock has not reached.
func (b *Book) aheadOf(now time.Time) bool {
	// Another process may have written since this one read the clock.
	const slack = time.Minute
	for _, meters := range b.Meters {
		for span, meter := range meters {
			if meter.ResetsAt.After(now.Add(span.Length() + slack)) {
				return true
			}
		}
	}
	today := dateOf(now.Add(slack))
	return slices.ContainsFunc(b.Days, func(d day) bool { return d.ahead(today) })
}

// Budget returns how a period's cap stands for a session, which may be "". What the user has allowed raises a
// calendar period's cap only in the period in which they allowed it.
func (b *Book) Budget(period funds.Period, limit float64, sessionID string, now time.Time) funds.Budget {
	budget, s, dates := funds.Budget{Period: period, Limit: limit}, b.session(sessionID), datesOf(period, now)
	for on, dollars := range s.Allowed {
		if period == funds.Session || dates.has(on) {
			budget.Limit += dollars
		}
	}
	if period == funds.Session {
		budget.Spent = s.Cash
		return budget
	}
	today := dateOf(now)
	for _, d := range b.Days {
		if dates.has(d.Date) || dates.has(d.SeenOn) || d.ahead(today) {
			budget.Spent += d.Cash
		}
	}
	return budget
}

// Warned reports whether the warning of the period around now has been given.
func (b *Book) Warned(period funds.Period, sessionID string, now time.Time) bool {
	if period == funds.Session {
		return b.session(sessionID).Warned
	}
	return datesOf(period, now).has(b.Warnings[period.String()])
}

func (b *Book) session(id string) session {
	if at := lastIndex(b.Sessions, func(s *session) bool { return s.ID == id }); at >= 0 {
		return b.Sessions[at]
	}
	return session{}
}

// touch moves an item to the end of a list, or adds an empty one there. A full list loses its first.
func touch[T any](list *[]T, most int, is func(*T) bool) *T {
	var item T
	if at := lastIndex(*list, is); at >= 0 {
		item = (*list)[at]
		*list = slices.Delete(*list, at, at+1)
	} else if len(*list) >= most {
		*list = (*list)[1:]
	}
	*list = append(*list, item)
	return &(*list)[len(*list)-1]
}

func lastIndex[T any](list []T, is func(*T) bool) int {
	at := len(list) - 1
	for at >= 0 && !is(&list[at]) {
		at--
	}
	return at
}

func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	if m == nil {
		m = map[K]V{}
	}
	m[key] = value
	return m
}
