package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-auto/frontier"
	"pi-auto/model"
	"pi-auto/router"
)

// A Code says why a profile has no route.
type Code string

// The codes.
const (
	ConfigMissing  Code = "config-missing"
	ConfigDisabled Code = "config-disabled"
	ProfileMissing Code = "profile-missing"
	NoRoute        Code = "no-route"
)

// An Error is a profile that could not be resolved.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

func (c *Config) disabledError() *Error {
	return &Error{
		ConfigDisabled,
		"task routing is disabled until the config is repaired: " + strings.Join(c.Problems, "; "),
	}
}

// A Resolution is the routes of a profile in one pool.
type Resolution struct {
	Profile Profile
	// Routes has the primary first, unless only the fallback is free of a cooldown.
	Routes []router.Route
	// Automatic is set when the frontier chose, because nothing is configured.
	Automatic bool
	// Unavailable says why each configured route that is missing from Routes cannot run.
	Unavailable []string
	// Detour is for the user, when a cooldown has put a dearer route or another provider first.
	Detour string
}

// A Query asks for a profile's routes.
type Query struct {
	Profile Profile
	Need    router.Need
	// Provider, if it is a numbered Codex account, is preferred to the others.
	Provider string
	// Thinking, if set, replaces the levels of the profile.
	Thinking model.Level
	// Failures may not have started a cooldown yet.
	Failures router.Failures
	// Hold, if set, is the model that the user has named for the session.
	Hold string
}

var automaticModes = [...]frontier.Mode{Fast: frontier.Low, Balanced: frontier.Medium, Frontier: frontier.Ultra}

// Resolve returns a profile's routes. Its error is always an *Error.
func (c *Config) Resolve(r *router.Router, query Query) (Resolution, error) {
	own, err := c.ownRoutes(r, query)
	if query.Hold == "" {
		return own, err
	}
	held := Resolution{Profile: query.Profile}
	e, level, err := r.Find(query.Hold)
	if err != nil {
		return held, &Error{NoRoute, fmt.Sprintf("the session's held model: %v", err)}
	}
	if err := query.Need.Afford(e); err != nil {
		return held, &Error{NoRoute, err.Error()}
	}
	// Of the profile only its level is left, so one that has no route does not fail.
	if level = cmp.Or(query.Thinking, level); level == model.NoLevel && len(own.Routes) > 0 {
		level = own.Routes[0].Level
	}
	held.Routes = []router.Route{e.At(level)}
	return held, nil
}

func (c *Config) ownRoutes(r *router.Router, query Query) (Resolution, error) {
	resolution := Resolution{Profile: query.Profile}
	routes, configured := c.Profiles[query.Profile]
	problem, invalid := c.Invalid[query.Profile]
	switch {
	case c.Disabled:
		return resolution, c.disabledError()
	case invalid:
		return resolution, &Error{ProfileMissing, fmt.Sprintf("the profile %s is invalid: %s", query.Profile, problem)}
	case configured:
		resolution.addConfigured(r, routes, &query)
	case query.Profile != Fav:
		resolution.addAutomatic(r, &query)
	case c.Missing:
		return resolution, &Error{ConfigMissing, "fav has no default, and there is no " + c.Path + "; set it in /task-models"}
	default:
		return resolution, &Error{ProfileMissing, "fav has no default; set it in /task-models"}
	}
	if len(resolution.Routes) == 0 {
		return resolution, &Error{
			NoRoute,
			fmt.Sprintf("no route of %s is available: %s", query.Profile, strings.Join(resolution.Unavailable, "; ")),
		}
	}
	resolution.Detour = query.Need.CoolingLast(resolution.Routes)
	return resolution, nil
}

func (res *Resolution) addAutomatic(r *router.Router, query *Query) {
	res.Automatic = true
	// Chosen as if nothing were cooling, so that a cooling route is listed last like a configured one.
	goal, calm := router.Goal{Mode: automaticModes[query.Profile]}, query.Need
	calm.Cooldowns = nil
	primary, ok := r.Choose(&calm, goal)
	if !ok {
		res.Unavailable = []string{r.NoneFor(&calm).Error()}
		return
	}
	rule := router.FallbackRule{Most: 1, OtherProvider: true, EvenCooling: true, Failures: query.Failures}
	res.Routes = append([]router.Route{primary.Route}, r.Fallbacks(query.Need, goal, primary.Route, rule)...)
	for i := range res.Routes {
		if query.Thinking != model.NoLevel {
			res.Routes[i].Level = res.Routes[i].Levels.Clamp(query.Thinking)
		}
	}
}

func (res *Resolution) addConfigured(r *router.Router, routes Routes, query *Query) {
	for _, route := range routes.List() {
		if query.Thinking != model.NoLevel {
			route.Level = query.Thinking
		}
		switch e := accountFor(r, route.Model, query); {
		case e == nil:
			res.Unavailable = append(res.Unavailable, route.Model+" is not among the available models")
		case query.Need.Afford(e) != nil:
			res.Unavailable = append(res.Unavailable, fmt.Sprintf("%s costs cash, and %v", e.Key, query.Need.Afford(e)))
		case !e.Levels.Has(route.Level):
			res.Unavailable = append(res.Unavailable, fmt.Sprintf("%s cannot run at %s here", route.Model, route.Level))
		case !slices.Contains(res.Routes, e.At(route.Level)):
			res.Routes = append(res.Routes, e.At(route.Level))
		}
	}
}

// accountFor finds a model. Among numbered Codex accounts it prefers one that
// is not cooling, then the session's own, then the plain one.
func accountFor(r *router.Router, key string, query *Query) *router.Endpoint {
	provider, id, _ := strings.Cut(key, "/")
	found := r.Endpoint(key)
	if model.BaseProvider(provider+"-2") != provider {
		return found
	}
	rank := func(e *router.Endpoint) (rank int) {
		if query.Need.Cooldown(e) == nil {
			rank += 2
		}
		if e.Model.Provider == query.Provider {
			rank++
		}
		return rank
	}
	for _, e := range r.Endpoints {
		if e.Model.ID == id && model.BaseProvider(e.Model.Provider) == provider && (found == nil || rank(e) > rank(found)) {
			found = e
		}
	}
	return found
}

// Next returns the route for one request of the virtual model task/<profile>.
// last is the route that answered or failed before, if any.
func (res *Resolution) Next(reason router.Reason, last Route) router.Route {
	at := slices.IndexFunc(
		res.Routes,
		func(route router.Route) bool { return route.Key == last.Model && route.Level == last.Level },
	)
	switch {
	case at >= 0 && reason == router.Continuation:
		return res.Routes[at]
	case at >= 0 && reason == router.Retry:
		return res.Routes[(at+1)%len(res.Routes)]
	}
	return res.Routes[0]
}

// An Option is a model that a profile can be set to.
type Option struct {
	Model  string        `json:"model"`
	Levels []model.Level `json:"levels"`
}

// Options lists the pool's text models by name, with numbered Codex accounts as one.
func Options(r *router.Router) []Option {
	options := []Option{}
	for _, e := range r.Endpoints {
		if len(e.Model.Input) == 0 || slices.Contains(e.Model.Input, "text") {
			options = append(options, Option{model.BaseProvider(e.Model.Provider) + "/" + e.Model.ID, e.Levels.List()})
		}
	}
	slices.SortStableFunc(options, func(a, b Option) int { return strings.Compare(a.Model, b.Model) })
	return slices.CompactFunc(options, func(a, b Option) bool { return a.Model == b.Model })
}
