package subagent

import (
	"fmt"
	"slices"

	"pi-auto/model"
	"pi-auto/router"
)

// Terms are what the user has settled about one launch. The zero value leaves everything to the policy.
type Terms struct {
	// Level is the thinking level that the user set for the agent.
	Level model.Level `json:"level"`
	// Ceiling is the highest level that the agent's settings allow.
	Ceiling model.Level `json:"ceiling"`
	// Scope lists the models that the agent may run on. Nil allows all, and an empty list none.
	Scope []string `json:"scope"`
	// Parent is the model that the launching session has selected.
	Parent Parent `json:"parent"`
	// Hold is the model that the user has named for the session.
	Hold string `json:"hold"`
}

// A Parent is the model that a subagent inherits if it is given none.
type Parent struct {
	Model   string `json:"model"`
	Virtual bool   `json:"virtual"`
}

const scopeName = "the enforced subagents.modelScope"

func (t *Terms) allows(model string) bool { return t.Scope == nil || slices.Contains(t.Scope, model) }

// leveled gives a route the user's level, within the ceiling.
func (t *Terms) leveled(route router.Route) router.Route {
	if t.Level != model.NoLevel {
		route.Level = route.Levels.Clamp(t.Level)
	}
	if t.Ceiling != model.NoLevel && route.Level > t.Ceiling {
		route.Level = route.Levels.AtMost(t.Ceiling)
	}
	return route
}

// chooseWithin picks the tier's model among those that the terms allow.
func (x *Dispatcher) chooseWithin(d *Decision, need router.Need) error {
	if d.terms.Scope != nil {
		d.step(scopeName + " limits the choice")
		allowed := map[string]bool{}
		for _, model := range d.terms.Scope {
			allowed[model] = true
		}
		need = need.And(func(point *router.Point) bool { return allowed[point.Key] })
		if !slices.ContainsFunc(x.Router.Points, need.Accept) {
			return x.chooseUnrated(d, need)
		}
	}
	return x.choose(d, x.ableToThink(d.terms.Level, need))
}

// chooseUnrated serves a scope that has no point of the frontier.
func (x *Dispatcher) chooseUnrated(d *Decision, need router.Need) error {
	ranked, err := rankedByPrice(x.Router, d.terms.allows)
	switch {
	case err != nil:
		return err
	case len(ranked.Points) > 0:
		within := &Dispatcher{Router: ranked, Config: x.Config, byPrice: true}
		return within.choose(d, within.ableToThink(d.terms.Level, need))
	case d.terms.allows(d.terms.Parent.Model):
		d.inherit("it allows only the parent's model")
		return nil
	}
	return fmt.Errorf("%s allows %s no model that is in the pool and passes modelFilter", scopeName, d.Agent)
}

// ableToThink leaves out the models that would ignore the user's level.
func (x *Dispatcher) ableToThink(level model.Level, need router.Need) router.Need {
	if level <= model.Off {
		return need
	}
	return x.preferring(need, func(point *router.Point) bool { return point.Model.Reasoning })
}
