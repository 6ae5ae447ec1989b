package quota

import (
	"fmt"
	"reflect"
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
	Version int `json:"version"`
	Memory
}

// Recall returns what is stored. A file that cannot be read must not stop routing, so the error is only
// worth a warning: the memory is usable.
func (s Store) Recall() (Memory, error) {
	var state stored
	if err := readStored(string(s), &state); err != nil {
		return Memory{}, fmt.Errorf("ignoring stored cooldowns: %w", err)
	}
	if state.Version != storedVersion {
		return Memory{}, nil
	}
	return state.Memory, nil
}

// Load returns the cooldowns in force at now. Its error is Recall's.
func (s Store) Load(now time.Time) (Cooldowns, error) {
	memory, err := s.Recall()
	return memory.Cooldowns.Active(now), err
}

// Update changes the memory. Most answers change nothing, so change first runs without the lock to find
// out. It must replace the memory's lists, and not write into them.
func (s Store) Update(change func(*Memory)) error {
	before, _ := s.Recall() // a damaged file has nothing to keep
	after := before
	change(&after)
	if len(before.Cooldowns)+len(after.Cooldowns) == 0 {
		after.Cooldowns = before.Cooldowns // an empty list is the same as none
	}
	if reflect.DeepEqual(before, after) {
		return nil
	}
	return files.Locked(string(s), func() error {
		memory, _ := s.Recall()
		change(&memory)
		memory.Cooldowns = append(Cooldowns{}, memory.Cooldowns...)
		return files.WriteJSON(string(s), stored{storedVersion, memory})
	})
}

// Clear ends the cooldowns of a provider and its models, of one model, or with an empty target of
// everything, and forgets their past failures. It returns how many were running.
func (s Store) Clear(target string, now time.Time) (cleared int, err error) {
	meant := func(name string) bool { return clears(target, name) }
	err = s.Update(func(m *Memory) {
		running := len(m.Cooldowns.Active(now))
		m.Cooldowns = slices.DeleteFunc(slices.Clone(m.Cooldowns), func(c Cooldown) bool { return meant(c.Target) })
		m.Suspects = slices.DeleteFunc(slices.Clone(m.Suspects), func(s Suspect) bool { return meant(s.Model) })
		cleared = running - len(m.Cooldowns.Active(now))
	})
	return cleared, err
}

// clears reports whether the user's target stands for a stored one.
func clears(target, stored string) bool {
	return target == "" || providerOf(stored) == target ||
		strings.Contains(stored, "/") && covers(stored, providerOf(target), target)
}

func readStored(path string, into any) error {
	text, present, err := files.ReadIfPresent(path, storedLimit)
	if err != nil || !present {
		return err
	}
	return jsonc.Unmarshal(path, text, into)
}
