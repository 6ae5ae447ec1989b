package router

import (
	"cmp"
	"time"

	"pi-auto/model"
	"pi-auto/router/funds"
	"pi-auto/router/quota"
)

const (
	// Unless it is told otherwise, Pi compacts when less than this is left of the window.
	usualReserve = 16_384
	// From this size up, compacting is part of ordinary work.
	ordinaryWindow = 128_000
)

// A Need is what a piece of work asks of any point that is to serve it.
type Need struct {
	Now       time.Time
	Cooldowns quota.Cooldowns
	// Funds is nil for a user who has neither a plan nor a budget.
	Funds         *funds.Funds
	ContextTokens int
	HasImage      bool
	// Thinking is the session's level, for points that have none of their own.
	Thinking model.Level
	// Reserve is the room that must be left in a window. Zero is the usual amount.
	Reserve int
	// Accept, if set, narrows the points further.
	Accept func(*Point) bool

	// previousWindow is that of the point that answered last, or 0.
	previousWindow int
	outgrown       int
	// caller is the model that made the tool calls of the turn under way, if there are any.
	caller string
	side   side
}

func (n *Need) reserve() int { return cmp.Or(n.Reserve, usualReserve) }

// obstacleSet is a set of reasons why a point cannot serve.
type obstacleSet uint8

// The obstacles, the most tolerable first: Pi compacts to fit a small window,
// and a cooling model may yet answer, but a picture is silently dropped, and
// a model that signs its tool calls refuses a turn that has another's.
const (
	smallWindow obstacleSet = 1 << iota
	coolingDown
	noImages
	foreignCalls
)

// obstacles returns why an endpoint cannot serve the need, or 0 if it can.
func (n *Need) obstacles(e *Endpoint) obstacleSet {
	var found obstacleSet
	if n.HasImage && !e.images {
		found |= noImages
	}
	ordinary := n.previousWindow > 0 && e.Window >= max(ordinaryWindow, n.previousWindow)
	if n.ContextTokens+n.reserve() > e.Window && !ordinary || e.Window <= n.outgrown {
		found |= smallWindow
	}
	if e.signsCalls && n.caller != "" && n.caller != e.Key {
		found |= foreignCalls
	}
	if len(n.Cooldowns) > 0 && n.Cooldown(e) != nil || n.Funds != nil && n.spentWindow(e) != nil {
		found |= coolingDown
	}
	return found
}

// MetBy reports whether an endpoint can serve the need.
func (n *Need) MetBy(e *Endpoint) bool { return n.obstacles(e) == 0 }

// Cooldown returns the cooldown that an endpoint is under, or nil. A spent plan is one until its reset.
func (n *Need) Cooldown(e *Endpoint) *quota.Cooldown {
	cooldown := n.Cooldowns.Covering(e.Model.Provider, e.Key, n.Now)
	if spent := n.spentWindow(e); spent != nil && (cooldown == nil || spent.ResetsAt.After(cooldown.Until)) {
		return &quota.Cooldown{Target: e.Model.Provider, Until: spent.ResetsAt, Reason: "plan spent"}
	}
	return cooldown
}

// And returns the need narrowed by one more condition.
func (n Need) And(accept func(*Point) bool) Need {
	if earlier := n.Accept; earlier != nil {
		n.Accept = func(point *Point) bool { return earlier(point) && accept(point) }
	} else {
		n.Accept = accept
	}
	return n
}

// accepts holds the conditions that not even a last resort may break.
func (n *Need) accepts(point *Point) bool {
	return (n.Accept == nil || n.Accept(point)) && n.affords(point.Endpoint)
}

func (n *Need) servedBy(point *Point) bool {
	return n.obstacles(point.Endpoint) == 0 && n.accepts(point)
}

// A shortfall measures how badly an endpoint misses a need.
type shortfall struct {
	obstacles obstacleSet
	failed    bool
	recovers  time.Time
	window    int
}

func (n *Need) shortfall(e *Endpoint) shortfall {
	s := shortfall{obstacles: n.obstacles(e)}
	if s.obstacles&coolingDown != 0 {
		s.failed, s.recovers = n.Cooldowns.Failed(e.Key, n.Now), n.Cooldown(e).Until
	}
	if s.obstacles&smallWindow != 0 {
		s.window = e.Window
	}
	return s
}

// milder ranks by obstacles. Among cooling models a mere sibling of the failed one
// is the better bet, and after that the shorter wait; among small windows, the larger.
func (s shortfall) milder(other shortfall) bool {
	switch {
	case s.obstacles != other.obstacles:
		return s.obstacles < other.obstacles
	case s.failed != other.failed:
		return other.failed
	case !s.recovers.Equal(other.recovers):
		return s.recovers.Before(other.recovers)
	}
	return s.window > other.window
}
