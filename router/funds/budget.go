package funds

import (
	"fmt"
	"time"
)

// A Period is what a budget covers.
type Period uint8

// The periods. All but the session follow the local calendar.
const (
	Session Period = iota
	Day
	Week
	Month
)

// Periods lists them, shortest first.
var Periods = [...]Period{Session, Day, Week, Month}

func (p Period) String() string { return [...]string{"session", "day", "week", "month"}[p] }

// MarshalText returns the period's name.
func (p Period) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// Bounds returns the start of the period around now, and that of the next, in now's zone. A week starts on
// Monday. A session has neither.
func (p Period) Bounds(now time.Time) (start, end time.Time) {
	year, month, date := now.Date()
	switch zone := now.Location(); p {
	case Day:
		return startOfDay(year, month, date, zone), startOfDay(year, month, date+1, zone)
	case Week:
		monday := date - (int(now.Weekday())+6)%7
		return startOfDay(year, month, monday, zone), startOfDay(year, month, monday+7, zone)
	case Month:
		return startOfDay(year, month, 1, zone), startOfDay(year, month+1, 1, zone)
	}
	return time.Time{}, time.Time{}
}

func startOfDay(year int, month time.Month, date int, zone *time.Location) time.Time {
	start := time.Date(year, month, date, 0, 0, 0, 0, zone)
	// Where summer time skips midnight, as in Chile, Go answers with 23:00 of the day before.
	if start.Hour() == 23 {
		_, start = start.ZoneBounds()
	}
	return start
}

// A Budget is one period's cap with what has been spent of it, in dollars.
type Budget struct {
	Period       Period
	Limit, Spent float64
}

// WarningShare is the share of a budget from which the user is told, and cash grows dearer.
const WarningShare = 0.8

// Used returns the share that is spent. A budget of 0 is spent from the start.
func (b *Budget) Used() float64 {
	// Ten charges of 0.1 add up to a hair less than 1.
	if b.Spent >= b.Limit-1e-9 {
		return max(1, b.Spent/max(b.Limit, 0.01))
	}
	return b.Spent / b.Limit
}

// Warns reports whether the budget has reached the warning, which a sum may miss by a hair.
func (b *Budget) Warns() bool { return b.Used() >= WarningShare-1e-9 }

// TightestBudget returns the one that is most used, or nil. Of those that are spent, it is the longest.
func (f *Funds) TightestBudget() (tightest *Budget) {
	for i := range f.Budgets {
		if b := &f.Budgets[i]; tightest == nil || min(1, b.Used()) >= min(1, tightest.Used()) {
			tightest = b
		}
	}
	return tightest
}

// CashFactor is how much dearer cash is for the budgets: 1 up to the warning, 2 at 90% and 4 at 95%.
func (f *Funds) CashFactor() float64 {
	if b := f.TightestBudget(); b != nil && b.Used() > WarningShare {
		return (1 - WarningShare) / max(1-b.Used(), 0.01)
	}
	return 1
}

// CashStopped reports whether no cash may be spent.
func (f *Funds) CashStopped() bool {
	b := f.TightestBudget()
	return f.Fault != nil || b != nil && b.Used() >= 1
}

// A Stop is the error of work that only cash could pay for, when none may be spent.
type Stop struct {
	// Budget is the one that is spent, unless Fault is the cause.
	Budget Budget
	Fault  error
	// RenewsAt is zero for a session.
	RenewsAt time.Time
}

// Stop returns why no cash may be spent, or nil.
func (f *Funds) Stop(now time.Time) error {
	switch {
	case !f.CashStopped():
		return nil
	case f.Fault != nil:
		return &Stop{Fault: f.Fault}
	}
	b := f.TightestBudget()
	_, renews := b.Period.Bounds(now)
	return &Stop{Budget: *b, RenewsAt: renews}
}

func (s *Stop) Error() string {
	if s.Fault != nil {
		return "no cash is spent while the budget cannot be counted: " + s.Fault.Error()
	}
	b := &s.Budget
	ways := fmt.Sprintf("Run /auto allow USD to add to it for this session, or raise budget.%s", b.Period)
	if !s.RenewsAt.IsZero() && b.Limit > 0 {
		ways += ". It starts afresh on " + s.RenewsAt.Format("Monday 2 January")
	}
	return fmt.Sprintf("the %s's budget is spent: $%.2f of $%.2f. %s", b.Period, b.Spent, b.Limit, ways)
}
