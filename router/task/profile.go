// Package task routes other extensions' background calls, and keeps the files that configure them.
//
// A task is one kind of call, with an id such as "notes/summarize". It is assigned to one of four shared
// Profiles. The Config gives a profile its Routes: a primary, and perhaps a fallback. A profile that has none
// is automatic, and the router picks for it; only fav must be configured. A Resolution is a profile's routes
// in one pool, in the order to try them.
//
// A preset is a saved set of profiles. A Store reads and writes the config and the presets.
package task

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"pi-auto/internal/enum"
	"pi-auto/model"
)

// A Profile is a shared route that tasks are assigned to.
type Profile uint8

// The profiles.
const (
	Fast Profile = iota
	Balanced
	Frontier
	Fav
)

// Profiles lists the profiles.
var Profiles = [...]Profile{Fast, Balanced, Frontier, Fav}

var profileNames = []string{"fast", "balanced", "frontier", "fav"}

func (p Profile) String() string { return profileNames[p] }

// Names lists the profiles' names.
func (Profile) Names() []string { return profileNames }

// MarshalText returns the profile's name.
func (p Profile) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a profile's name.
func (p *Profile) UnmarshalText(text []byte) error {
	return enum.Parse(p, "profile", profileNames, text)
}

// A Route is a model and level as the files name them.
type Route struct {
	Model string      `json:"model" required:"true"`
	Level model.Level `json:"thinkingLevel" required:"true"`
}

func (r Route) String() string { return r.Model + ":" + r.Level.String() }

// ParseRoute reads "provider/id:level".
func ParseRoute(text string) (Route, error) {
	key, level := model.CutLevel(strings.TrimSpace(text))
	if level == model.NoLevel {
		return Route{}, fmt.Errorf(
			"%q is not provider/id:level; the level is one of %s",
			text,
			strings.Join(level.Names(), ", "),
		)
	}
	return Route{key, level}, nil
}

// Routes are what a profile is set to.
type Routes struct {
	Primary  Route  `json:"primary" required:"true"`
	Fallback *Route `json:"fallback,omitempty"`
}

// List returns the primary, then the fallback if there is one.
func (r Routes) List() []Route {
	if r.Fallback == nil {
		return []Route{r.Primary}
	}
	return []Route{r.Primary, *r.Fallback}
}

// checked returns the routes as they are stored, or why the profile cannot have them.
func (r Routes) checked(profile Profile) (Routes, error) {
	if profile == Fav && r.Fallback != nil {
		return r, errors.New("fav cannot have a fallback")
	}
	list := r.List()
	for i, route := range list {
		provider, id, _ := strings.Cut(route.Model, "/")
		if provider == "" || id == "" || route.Level == model.NoLevel || strings.ContainsFunc(route.Model, isSpaceOrControl) {
			return r, fmt.Errorf("the model %.80q is not provider/id with a thinking level", route.Model)
		}
		list[i].Model = model.BaseProvider(provider) + "/" + id
	}
	if r.Primary = list[0]; r.Fallback != nil {
		r.Fallback = &list[1]
	}
	return r, nil
}

// CheckID requires a task's id to be "package/task".
func CheckID(id string) error {
	owner, name, _ := strings.Cut(strings.TrimPrefix(id, "@"), "/")
	if owner == "" || name == "" || strings.HasSuffix(name, "/") || strings.ContainsFunc(id, isSpaceOrControl) {
		return fmt.Errorf("the task id %.80q is not package/task", id)
	}
	return nil
}

func isSpaceOrControl(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
