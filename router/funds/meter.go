package funds

import "time"

// A Meter counts one window of an allowance, for a provider that reports none. As at the providers that do, a
// window opens with the first request after the last one has reset. The zero value has counted nothing.
type Meter struct {
	ResetsAt time.Time `json:"resetsAt"`
	// Dollars are at list price.
	Dollars float64 `json:"dollars"`
}

// Add counts a request in a window of that length.
func (m *Meter) Add(at time.Time, length time.Duration, dollars float64) {
	if !at.Before(m.ResetsAt) {
		m.Dollars = 0
	}
	m.ResetsAt, m.Dollars = m.end(at, length), m.Dollars+dollars
}

// Window returns how the window stands against an allowance. If none is open, it is the one that would open now.
func (m Meter) Window(now time.Time, length time.Duration, allowance float64) Window {
	m.Add(now, length, 0)
	// Used takes care of sums that fall a hair short.
	counted := Budget{Limit: allowance, Spent: m.Dollars}
	return Window{Length: length, Used: counted.Used(), ResetsAt: m.ResetsAt}
}

// end is when the window around a moment resets. After a clock has jumped back, that is still within one length.
func (m *Meter) end(at time.Time, length time.Duration) time.Time {
	if latest := at.Add(length); !at.Before(m.ResetsAt) || m.ResetsAt.After(latest) {
		return latest
	}
	return m.ResetsAt
}
