package transcript

import "time"

// A Counter tells which requests and charges of some sessions were really made between two times. Forks copy
// their history, and a parent repeats its subagents' bills, so a plain sum would be too high.
//
// Give it the sessions oldest first. For each, pass the replies and charges of the session and then of its
// runs, and end with Unlogged.
type Counter struct {
	since, until time.Time
	seen         map[uint64]struct{}
	// unlogged is what the current session says that its runs spent, less what their logs show.
	unlogged Charge
}

// NewCounter counts from since up to, but without, until. Zero is no bound.
func NewCounter(sessions []*Session, since, until time.Time) *Counter {
	replies := 0
	for _, session := range sessions {
		replies += len(session.Replies)
	}
	return &Counter{since: since, until: until, seen: make(map[uint64]struct{}, replies)}
}

func (c *Counter) counts(log *Session, identity uint64, at int64) bool {
	_, repeated := c.seen[identity]
	c.seen[identity] = struct{}{}
	inRange := (c.since.IsZero() || at >= c.since.UnixMilli()) && (c.until.IsZero() || at < c.until.UnixMilli())
	return inRange && (!repeated || !log.MayRepeat)
}

// Reply reports whether a reply counts. Its log is the session, or one of the session's runs.
func (c *Counter) Reply(session, log *Session, reply *Reply) bool {
	if reply.Usage.Prompt() == 0 || reply.Copy || !c.counts(log, reply.Identity, reply.Time) {
		return false
	}
	if log != session {
		c.unlogged.Cost -= reply.Bill.Total
	}
	return true
}

// Charges returns those of a log that count.
func (c *Counter) Charges(session, log *Session) (counted []Charge) {
	for _, charge := range log.Charges {
		switch {
		case !c.counts(log, charge.Identity, charge.Time):
		case charge.Purpose == Delegated:
			c.unlogged.Cost += charge.Cost
			c.unlogged.Time = max(c.unlogged.Time, charge.Time)
		default:
			counted = append(counted, charge)
			if log != session {
				c.unlogged.Cost -= charge.Cost
			}
		}
	}
	return counted
}

// Unlogged ends a session. It returns what was spent by runs whose logs are gone, unless that is only rounding.
// Their models and tokens are not known.
func (c *Counter) Unlogged() (charge Charge, found bool) {
	charge, c.unlogged = c.unlogged, Charge{}
	charge.Purpose = Delegated
	return charge, charge.Cost > 1e-9
}
