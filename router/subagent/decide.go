package subagent

import (
	"fmt"
	"slices"
	"strings"

	"pi-auto/model"
	"pi-auto/router"
)

// A task larger than this moves to the largest window.
const largeTask = 30_000

// A Decision is one subagent's model.
type Decision struct {
	Agent string
	Tier  Tier
	// Route is empty when Inherited is set.
	router.Route
	// Inherited is the parent's model, when the agent is to keep it. It need not be in the pool.
	Inherited string
	// Fallbacks cost no more than the tier's own model.
	Fallbacks []router.Route
	// Detour is for the user, when a cooldown has moved the subagent to another provider or a dearer model.
	Detour string
	// Steps say how it was reached.
	Steps []string

	taskTokens int
	terms      Terms
}

// Reason returns the steps as one line.
func (d *Decision) Reason() string { return strings.Join(d.Steps, "; ") }

// String returns the model, with its level if one was decided.
func (d Decision) String() string {
	if d.Inherited != "" {
		return d.Inherited
	}
	return d.Route.String()
}

// A Dispatcher gives subagents their models.
type Dispatcher struct {
	Router *router.Router
	Config Config
	// byPrice is set when no model has a score, and the router ranks by price.
	byPrice bool
	// own is the router without an untrusted project's filter.
	own *router.Router
}

// New returns a dispatcher over the router's points.
func New(r *router.Router, config Config) (*Dispatcher, error) {
	comparison, err := r.Compare()
	if err != nil {
		return nil, err
	}
	if len(r.Points) > 0 {
		return &Dispatcher{Router: r, Config: config, own: comparison.Own}, nil
	}
	ranked, err := rankedByPrice(r, func(string) bool { return true })
	return &Dispatcher{ranked, config, true, comparison.Own}, err
}

// Decide returns the model of an agent about which the user has settled nothing.
func (x *Dispatcher) Decide(agent *Agent, need router.Need) (Decision, error) {
	return x.DecideUnder(agent, &Terms{}, need)
}

// DecideUnder returns an agent's model. The need's context is what the agent inherits.
func (x *Dispatcher) DecideUnder(agent *Agent, terms *Terms, need router.Need) (Decision, error) {
	rule := x.Config.Agents[agent.Name]
	tier, why := Classify(agent)
	if rule.Tier != nil {
		tier, why = *rule.Tier, "the policy gives it that tier"
	}
	d := Decision{Agent: agent.Name, Tier: tier, taskTokens: agent.TaskTokens, terms: *terms}
	d.step(tier.String() + ", as " + why)
	need.ContextTokens += agent.TaskTokens

	var err error
	switch unpickable := x.whyUnpickable(terms.Parent); {
	case terms.Hold != "":
		d.step("the session is held on its model")
		err = x.named(&d, "the held model", terms.Hold, need)
	case unpickable != "":
		err = d.inheritUnpickable(unpickable)
	case rule.Model != "":
		d.step("the policy names its model")
		err = x.named(&d, "the policy's model", rule.Model, need)
	default:
		err = x.chooseWithin(&d, need)
	}
	if err != nil || d.Inherited != "" {
		return d, err
	}
	if terms.Level != model.NoLevel {
		d.step("its thinking level is set to " + terms.Level.String())
	}
	d.Route = terms.leveled(d.Route)
	for i, fallback := range d.Fallbacks {
		d.Fallbacks[i] = terms.leveled(fallback)
	}
	return d, nil
}

// named gives the agent a model that the user named. No other ever stands in for it.
func (x *Dispatcher) named(d *Decision, what, ref string, need router.Need) error {
	e, level, err := x.Router.Find(ref)
	if err != nil {
		return fmt.Errorf("%s for %s: %w", what, d.Agent, err)
	}
	if !d.terms.allows(e.Key) {
		return outOfScope(d, what, e.Key)
	}
	if err := need.Afford(e); err != nil {
		return err
	}
	if d.Route = e.At(level); level == model.NoLevel {
		d.Route = x.leveled(d.Route, d.Tier)
	}
	if !need.MetBy(e) {
		d.step(need.Describe(e))
	}
	return nil
}

func outOfScope(d *Decision, what, model string) error {
	return fmt.Errorf("%s, %s, is outside %s for %s", what, model, scopeName, d.Agent)
}

// ForTier returns the model that an agent of a tier gets.
func (x *Dispatcher) ForTier(tier Tier, need router.Need) (Decision, error) {
	d := Decision{Tier: tier}
	err := x.choose(&d, need)
	return d, err
}

func (d *Decision) step(text string) { d.Steps = append(d.Steps, text) }

func (d *Decision) inherit(why string) {
	d.Inherited = d.terms.Parent.Model
	d.step(why)
}

// preferring narrows a need, unless that would leave it no point.
func (x *Dispatcher) preferring(need router.Need, suits func(*router.Point) bool) router.Need {
	narrowed := need.And(suits)
	open := func(point *router.Point) bool { return narrowed.Accept(point) && need.Afford(point.Endpoint) == nil }
	if slices.ContainsFunc(x.Router.Points, open) {
		return narrowed
	}
	return need
}

func (x *Dispatcher) choose(d *Decision, need router.Need) error {
	r, goal := x.Router, goals[x.Config.Stance][d.Tier]
	if wanted := d.Tier.analytic(); wanted || x.byPrice {
		need = x.preferring(need, func(point *router.Point) bool { return point.Model.Reasoning == wanted })
	}
	// The primary is chosen as if nothing were cooling: a cooldown must never lead upwards.
	calm := need
	calm.Cooldowns = nil
	primary, fixedLevel, err := x.primary(d, calm, goal)
	if err != nil {
		return err
	}

	fallbacks := r.Fallbacks(need, goal, primary, router.FallbackRule{Most: router.UsualFallbacks, NoDearer: true})
	lineup := append([]router.Route{primary}, fallbacks...)
	d.Detour = need.CoolingLast(lineup)
	d.Route, d.Fallbacks = lineup[0], lineup[1:]
	if need.Cooldown(primary.Endpoint) != nil {
		if d.step(need.Describe(primary.Endpoint)); d.Route == primary {
			d.step("nothing as cheap is free, so it is kept")
		} else {
			d.Fallbacks, fixedLevel = fallbacks[1:], false
			d.step("its fallback takes over")
		}
	}
	if !fixedLevel {
		d.Route = x.leveled(d.Route, d.Tier)
	}
	for i, fallback := range d.Fallbacks {
		d.Fallbacks[i] = x.leveled(fallback, d.Tier)
	}
	return nil
}

// primary returns the tier's own route, and whether the user fixed its level.
func (x *Dispatcher) primary(
	d *Decision,
	need router.Need,
	goal router.Goal,
) (route router.Route, fixedLevel bool, err error) {
	r := x.Router
	if ref, given := x.Config.Tiers[d.Tier]; given {
		switch route, err := r.ForMode(ref, goal.Mode); {
		case err != nil:
			d.step(fmt.Sprintf("the policy's model for the tier is not used: %v", err))
		case !d.terms.allows(route.Key):
			d.step("the policy's model for the tier is outside the scope")
		case need.Afford(route.Endpoint) != nil:
			d.step("the policy's model for the tier costs cash, and none may be spent")
		case !need.MetBy(route.Endpoint):
			d.step(need.Describe(route.Endpoint))
		default:
			d.step("the policy names the tier's model")
			return route.In(need.Thinking), route.Level != model.NoLevel, nil
		}
	}
	choice, ok := r.Choose(&need, goal)
	if !ok {
		return route, false, r.NoneFor(&need)
	}
	if x.byPrice {
		d.step("no model has a benchmark score, so they are ranked by price")
	} else {
		d.step(x.Config.Stance.String() + " takes " + r.HowChosen(choice, goal))
	}
	if d.taskTokens > largeTask {
		if roomy := x.roomiest(need, goal, choice.Route); roomy != choice.Route {
			d.step(fmt.Sprintf("the task has %d tokens, so it gets the roomiest model of no higher mode", d.taskTokens))
			return roomy, false, nil
		}
	}
	return choice.Route, false, nil
}

// roomiest returns the route with the largest window that is in no higher mode than usual.
func (x *Dispatcher) roomiest(need router.Need, goal router.Goal, usual router.Route) router.Route {
	r, window := x.Router, usual.Window
	inTier := need.And(func(point *router.Point) bool {
		return point.Mode <= usual.Mode && point.Quality >= r.UsableQuality() && (!need.HasImage || point.Model.SeesImages())
	})
	for _, point := range r.Points {
		if point.Window > window && inTier.Accept(point) {
			window = point.Window
		}
	}
	roomy := inTier.And(func(point *router.Point) bool { return point.Window == window })
	if choice, ok := r.Choose(&roomy, goal); ok && window > usual.Window {
		return choice.Route
	}
	return usual
}

// leveled applies the stance's bound on thinking. The point, and so the cost shown, stays.
func (x *Dispatcher) leveled(route router.Route, tier Tier) router.Route {
	switch {
	case x.Config.Stance == QuotaSaver && route.Level > model.Low:
		route.Level = route.Levels.AtMost(model.Low)
	case x.Config.Stance == Quality && tier.analytic() && route.Level < model.High:
		route.Level = route.Levels.Clamp(model.High)
	}
	return route
}
