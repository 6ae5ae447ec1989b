package subagent

import (
	"slices"

	"pi-auto/router"
)

// Kept returns the model that a session's subagents must stay on, or "" if they may be routed.
func (x *Dispatcher) Kept(terms *Terms) string {
	if terms.Hold != "" {
		return terms.Hold
	}
	if x.whyUnpickable(terms.Parent) != "" {
		return terms.Parent.Model
	}
	return ""
}

// whyUnpickable says why the router could not have picked the parent's model, or returns "".
// A user who selects such a model has a reason that no score shows, such as privacy.
func (x *Dispatcher) whyUnpickable(parent Parent) string {
	if parent.Virtual || parent.Model == "" {
		return ""
	}
	// An untrusted project has no say, or it could put every child on a dear parent's model by barring it.
	e := x.own.Endpoint(parent.Model)
	switch {
	case e == nil:
		return "is outside the pool"
	case e.Filtered:
		return "is barred by modelFilter"
	case len(e.Points()) == 0:
		return "has no score"
	case !slices.ContainsFunc(x.own.Points, func(point *router.Point) bool { return point.Endpoint == e }):
		return "is kept off the frontier"
	}
	return ""
}

func (d *Decision) inheritUnpickable(why string) error {
	if !d.terms.allows(d.terms.Parent.Model) {
		return outOfScope(d, "the parent's model", d.terms.Parent.Model)
	}
	d.inherit("the parent's model " + why + ", so its children stay on it")
	return nil
}
