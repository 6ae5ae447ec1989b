package quota

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
)

const (
	storedVersion = 1
	storedLimit   = 4 * files.MiB
)

// A Store is the path of the file that every process keeps cooldowns in.
type Store string

type stored struct {
	Version   int       `json:"version"`
	Cooldowns Cooldowns `json:"cooldowns"`
}

// Load returns the cooldowns in force at now. A file that cannot be read must
// not stop routing, so the error is only worth a warning: the list is usable.
func (s Store) Load(now time.Time) (Cooldowns, error) {
	text, present, err := files.ReadIfPresent(string(s), storedLimit)
	var state stored
	if err == nil && present {
		err = jsonc.Unmarshal(string(s), text, &state)
	}
	if err != nil {
		return Cooldowns{}, fmt.Errorf("ignoring stored cooldowns: %w", err)
	}
	if state.Version != storedVersion {
		return Cooldowns{}, nil
	}
	slices.SortFunc(state.Cooldowns, func(a, b Cooldown) int { return strings.Compare(a.Target, b.Target) })
	return state.Cooldowns.Active(now), nil
}

// Add stores a cooldown.
func (s Store) Add(cooldown Cooldown, now time.Time) error {
	return s.update(now, func(list Cooldowns) Cooldowns { return list.With(cooldown) })
}

// Clear ends the cooldowns of a provider and its models, of one model, or with
// an empty target of everything. It returns how many there were.
func (s Store) Clear(target string, now time.Time) (cleared int, err error) {
	err = s.update(now, func(list Cooldowns) Cooldowns {
		kept := slices.DeleteFunc(list, func(c Cooldown) bool {
			return target == "" || c.Target == target || strings.HasPrefix(c.Target, target+"/")
		})
		cleared = len(list) - len(kept)
		return kept
	})
	return cleared, err
}

func (s Store) update(now time.Time, change func(Cooldowns) Cooldowns) error {
	return files.Locked(string(s), func() error {
		list, _ := s.Load(now) // a damaged file has nothing to keep
		return files.WriteJSON(string(s), stored{storedVersion, change(list)})
	})
}
