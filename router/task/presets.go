package task

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
	"pi-auto/internal/suggest"
)

// Presets is presets.json as it was found.
type Presets struct {
	Valid    map[string]map[Profile]Routes
	Problems []string
	// Unreadable is set when the file exists and none of it could be read.
	Unreadable error

	text []byte
}

// PresetsPath returns the path of presets.json.
func (s Store) PresetsPath() string { return filepath.Join(string(s), "presets.json") }

// LoadPresets reads the presets. An invalid one is a problem, and the others remain.
func (s Store) LoadPresets() *Presets {
	p := &Presets{Valid: map[string]map[Profile]Routes{}, Problems: []string{}}
	warn := func(_ *Profile, err error) { p.Problems = append(p.Problems, err.Error()) }
	text, _, err := files.ReadIfPresent(s.PresetsPath(), FileLimit)
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		return p
	}
	var doc *jsonc.Document
	var root *hujson.Object
	if err == nil {
		doc, root, err = parseObject(s.PresetsPath(), text)
	}
	if err != nil {
		warn(nil, err)
		p.Unreadable = err
		return p
	}
	p.text = text
	for i := range root.Members {
		member := &root.Members[i]
		name := jsonc.Key(member)
		object, isObject := member.Value.Value.(*hujson.Object)
		if err := checkPresetName(name); err != nil {
			warn(nil, doc.Errorf(&member.Name, "%w", err))
		} else if !isObject || p.Valid[name] != nil {
			warn(nil, doc.Errorf(&member.Value, "%s: expected one object of profiles", name))
		} else if profiles := readProfiles(doc, object, name, warn); len(profiles) > 0 {
			p.Valid[name] = profiles
		}
	}
	return p
}

// Names lists the valid presets in alphabetical order.
func (p *Presets) Names() []string {
	names := append([]string{}, slices.Sorted(maps.Keys(p.Valid))...)
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return names
}

func (p *Presets) named(name string) (map[Profile]Routes, error) {
	if p.Unreadable != nil {
		return nil, p.Unreadable
	}
	if profiles, found := p.Valid[name]; found {
		return profiles, nil
	}
	return nil, errors.New(
		strings.Join(append([]string{suggest.Unknown("preset", name, p.Names()).Error()}, p.Problems...), "; "),
	)
}

// SavePreset stores the profiles that are configured at this moment under a
// name. The check for a name that is taken is made under the lock, so of two
// sessions that save the same new name, one is told.
func (s Store) SavePreset(name string, terms Terms) error {
	if err := checkPresetName(name); err != nil {
		return err
	}
	return files.Locked(s.PresetsPath(), func() error {
		config, presets := s.Load(), s.LoadPresets()
		switch {
		case len(presets.Problems) > 0:
			return fmt.Errorf("nothing was saved; repair the presets first: %s", strings.Join(presets.Problems, "; "))
		case config.Disabled:
			return config.disabledError()
		case len(config.Profiles) == 0:
			return errors.New("nothing was saved: configure at least one profile first")
		case presets.Valid[name] != nil && !terms.Confirmed:
			return &ConfirmError{fmt.Sprintf("a preset named %q exists, and saving replaces it", name)}
		}
		return save(s.PresetsPath(), presets.text, map[string]any{name: config.Profiles})
	})
}

func checkPresetName(name string) error {
	if name == "" || name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl) ||
		strings.ToValidUTF8(name, "") != name {
		return fmt.Errorf(
			"the preset name %.80q must not be empty, start or end with a space, or hold a control character",
			name,
		)
	}
	return nil
}
