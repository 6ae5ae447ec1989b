package router

import (
	"time"

	"pi-auto/model"
)

// Retention is the terms on which an endpoint keeps a prompt cached.
type Retention struct {
	Lifetime time.Duration
	// LongWrites is set when a write costs twice the input price.
	LongWrites bool
}

func retentionOf(m *model.Model, _ *Host, long bool) Retention {
	return Retention{Lifetime: m.CacheLifetime(long), LongWrites: long && m.SellsLongCache()}
}

// Retention returns the terms under the agent's settings, or the long ones if a session is known to have those.
func (e *Endpoint) Retention(knownLong bool) *Retention {
	if knownLong {
		return &e.retention[1]
	}
	return &e.retention[0]
}
