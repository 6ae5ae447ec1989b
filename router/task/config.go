package task

import (
	"fmt"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"pi-auto/internal/jsonc"
	"pi-auto/internal/suggest"
)

// Settings are the valid part of config.json.
type Settings struct {
	Profiles map[Profile]Routes `json:"profiles"`
	Tasks    map[string]Profile `json:"tasks"`
}

// A Config is config.json as it was found.
type Config struct {
	Path string
	Settings
	// Missing is set when there is no file.
	Missing bool
	// Disabled is set when the file is too broken to route by.
	Disabled bool
	Problems []string
	// Invalid holds the problem of each profile that is present but unusable.
	Invalid map[Profile]string
	// Revision changes whenever the file does.
	Revision string

	// unsavable is why the file may not be replaced at all.
	unsavable error
}

func (c *Config) parse(text []byte) {
	doc, root, err := parseObject(c.Path, text)
	if err != nil {
		c.disable(err)
		return
	}
	for i := range root.Members {
		member := &root.Members[i]
		switch key := jsonc.Key(member); key {
		case "$schema":
		case "profiles":
			if err := c.parseProfiles(doc, &member.Value); err != nil {
				c.disable(err)
			}
		case "tasks":
			c.parseTasks(doc, &member.Value)
		default:
			known := []string{"profiles", "tasks"}
			err := doc.Errorf(&member.Name, "%w", suggest.Unknown("key", key, known))
			// Ignoring a misspelt "profiles" would drop every route.
			if suggest.Meant(key, known) == "profiles" && jsonc.Member(&doc.Root, "profiles") == nil {
				c.disable(err)
			} else {
				c.warn(err)
			}
		}
	}
}

func (c *Config) warn(err error) { c.Problems = append(c.Problems, err.Error()) }

func (c *Config) disable(err error) {
	c.Disabled = true
	c.warn(err)
}

func (c *Config) parseProfiles(doc *jsonc.Document, value *hujson.Value) error {
	object, ok := value.Value.(*hujson.Object)
	if !ok {
		return doc.Errorf(value, "profiles: expected an object")
	}
	c.Profiles = readProfiles(doc, object, "profiles", func(profile *Profile, err error) {
		if c.warn(err); profile != nil {
			c.Invalid[*profile] = err.Error()
		}
	})
	return nil
}

// readProfiles returns the valid profiles of an object, and reports the rest.
// The profile of a report is nil when its name is unknown.
func readProfiles(
	doc *jsonc.Document,
	object *hujson.Object,
	path string,
	report func(*Profile, error),
) map[Profile]Routes {
	profiles := map[Profile]Routes{}
	for i := range object.Members {
		member := &object.Members[i]
		var profile Profile
		if err := doc.Decode(&member.Name, path, &profile); err != nil {
			report(nil, err)
			continue
		}
		var routes Routes
		where := path + "." + profile.String()
		err := doc.Decode(&member.Value, where, &routes)
		if err == nil {
			if routes, err = routes.checked(profile); err != nil {
				err = doc.Errorf(&member.Value, "%s: %w", where, err)
			}
		}
		if _, repeated := profiles[profile]; repeated {
			err = doc.Errorf(&member.Name, "%s: given twice", where)
		}
		if profiles[profile] = routes; err != nil {
			delete(profiles, profile)
			report(&profile, err)
		}
	}
	return profiles
}

func (c *Config) parseTasks(doc *jsonc.Document, value *hujson.Value) {
	object, ok := value.Value.(*hujson.Object)
	if !ok {
		c.warn(doc.Errorf(value, "tasks: expected an object"))
		return
	}
	for i := range object.Members {
		member := &object.Members[i]
		var profile Profile
		id := jsonc.Key(member)
		if err := CheckID(id); err != nil {
			c.warn(doc.Errorf(&member.Name, "tasks: %w", err))
		} else if err := doc.Decode(&member.Value, "tasks."+id, &profile); err != nil {
			c.warn(err)
		} else {
			c.Tasks[id] = profile
		}
	}
}

func parseObject(path string, text []byte) (*jsonc.Document, *hujson.Object, error) {
	if !utf8.Valid(text) {
		return nil, nil, fmt.Errorf("%s: not valid UTF-8", path)
	}
	doc, err := jsonc.Parse(path, text)
	if err != nil {
		return nil, nil, err
	}
	root, ok := doc.Root.Value.(*hujson.Object)
	if !ok {
		return nil, nil, doc.Errorf(&doc.Root, "expected an object")
	}
	return doc, root, nil
}

// ProfileOf returns the profile that a task uses: the one assigned, else the one that it declares.
func (c *Config) ProfileOf(id string, declared Profile) Profile {
	if assigned, ok := c.Tasks[id]; ok {
		return assigned
	}
	return declared
}
