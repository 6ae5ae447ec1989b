package task

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
)

// FileLimit is the size limit of config.json and presets.json.
const FileLimit = 64 * files.KiB

// A Store is the folder that holds config.json and presets.json.
type Store string

// StoreIn returns the store of an agent folder.
func StoreIn(agentDir string) Store {
	return Store(filepath.Join(agentDir, "config", "pi-task-models"))
}

// ConfigPath returns the path of config.json.
func (s Store) ConfigPath() string { return filepath.Join(string(s), "config.json") }

// Load reads the config. Whatever is wrong with it is in its Problems.
func (s Store) Load() *Config {
	config, _ := s.load()
	return config
}

func (s Store) load() (*Config, []byte) {
	c := &Config{
		Path:     s.ConfigPath(),
		Settings: Settings{map[Profile]Routes{}, map[string]Profile{}},
		Invalid:  map[Profile]string{},
		Problems: []string{},
	}
	text, present, err := files.ReadIfPresent(c.Path, FileLimit)
	switch {
	case err != nil:
		c.disable(err)
		c.unsavable, c.Revision = err, "unreadable"
	case !present:
		c.Missing, c.Revision = true, "missing"
	default:
		hash := fnv.New64a()
		hash.Write(text)
		c.Revision = strconv.FormatUint(hash.Sum64(), 16)
		c.parse(text)
	}
	return c, text
}

// Terms are the conditions of a save.
type Terms struct {
	// Confirmed allows the save to drop what is invalid, or to replace a preset.
	Confirmed bool `json:"confirmed"`
	// Revision, if set, is that of the config that the user was looking at.
	Revision string `json:"revision"`
}

// A ConfirmError is a save that would lose something, and was not confirmed.
type ConfirmError struct{ Loss string }

func (e *ConfirmError) Error() string { return e.Loss }

// SetProfile saves one profile's routes.
func (s Store) SetProfile(profile Profile, routes Routes, terms Terms) error {
	routes, err := routes.checked(profile)
	if err != nil {
		return err
	}
	if routes.Fallback != nil && *routes.Fallback == routes.Primary {
		return errors.New("the fallback must differ from the primary")
	}
	return s.update(terms, func(settings *Settings) { settings.Profiles[profile] = routes })
}

// Assign saves a task's profile. A nil profile removes the assignment.
func (s Store) Assign(id string, profile *Profile, terms Terms) error {
	if err := CheckID(id); err != nil {
		return err
	}
	return s.update(terms, func(settings *Settings) {
		if delete(settings.Tasks, id); profile != nil {
			settings.Tasks[id] = *profile
		}
	})
}

// ApplyPreset replaces the profiles that a preset has, and leaves the rest.
func (s Store) ApplyPreset(name string, terms Terms) error {
	profiles, err := s.LoadPresets().named(name)
	if err != nil {
		return err
	}
	return s.update(terms, func(settings *Settings) { maps.Copy(settings.Profiles, profiles) })
}

func (s Store) update(terms Terms, change func(*Settings)) error {
	return files.Locked(s.ConfigPath(), func() error {
		config, text := s.load()
		switch {
		case config.unsavable != nil:
			return fmt.Errorf("nothing was saved: %w; fix, shrink or remove the file first", config.unsavable)
		case terms.Revision != "" && terms.Revision != config.Revision:
			return fmt.Errorf("nothing was saved: %s has changed meanwhile; open /task-models again", config.Path)
		case len(config.Problems) > 0 && !terms.Confirmed:
			return &ConfirmError{"saving keeps only the valid settings, and drops these: " + strings.Join(config.Problems, "; ")}
		case len(config.Problems) > 0:
			text = nil
		}
		change(&config.Settings)
		return save(config.Path, text, map[string]any{"profiles": config.Profiles, "tasks": config.Tasks})
	})
}

// save writes a file with the given top-level keys set. The old text, if any,
// is valid, and its other keys and its comments stay.
func save(path string, old []byte, keys map[string]any) error {
	text, err := edited(path, old, keys)
	if err != nil {
		return err
	}
	if len(text) > int(FileLimit) {
		return fmt.Errorf("nothing was saved: %s would be larger than the limit of %s", path, FileLimit)
	}
	return files.Write(path, text)
}

func edited(path string, old []byte, keys map[string]any) ([]byte, error) {
	all := map[string]any{}
	if old != nil && json.Unmarshal(old, &all) != nil {
		// Only comments make a valid file fail as plain JSON; edit around them.
		doc, err := jsonc.Parse(path, old)
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			if err == nil {
				err = doc.Set(&doc.Root, key, keys[key])
			}
		}
		if err != nil {
			return nil, err
		}
		return doc.Bytes(), nil
	}
	maps.Copy(all, keys)
	text, err := json.MarshalIndent(all, "", "  ")
	return append(text, '\n'), err
}
