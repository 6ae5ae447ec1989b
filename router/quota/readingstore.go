package quota

import (
	"fmt"
	"slices"
	"time"

	"pi-auto/internal/files"
)

const readingsVersion = 1

// A ReadingStore is the path of the file that every process keeps readings in. It is not the cooldowns' file,
// which an older pi-auto would write back without them.
type ReadingStore string

type storedReadings struct {
	Version  int      `json:"version"`
	Readings Readings `json:"readings"`
}

// Load returns what is stored. Its error is only worth a warning: the next answers bring the readings back.
func (s ReadingStore) Load() (Readings, error) {
	var state storedReadings
	if err := readStored(string(s), &state); err != nil {
		return nil, fmt.Errorf("ignoring stored plan readings: %w", err)
	}
	if state.Version != readingsVersion {
		return nil, nil
	}
	return slices.DeleteFunc(state.Readings, func(r Reading) bool {
		return r.Provider == "" || r.Used < 0 || r.Used > 1 || r.Minutes < 0 || r.Minutes > int(longestWait/time.Minute)
	}), nil
}

// Record stores what an answer has shown.
func (s ReadingStore) Record(sighting *Sighting, now time.Time) error {
	if len(sighting.readings) == 0 && !sighting.metered {
		return nil
	}
	return s.update(func(list Readings) Readings { return list.After(sighting, now) })
}

// Clear takes the windows of a target, as Store.Clear reads it, to have reset. Their providers stay plans.
// It returns how many were running.
func (s ReadingStore) Clear(target string, now time.Time) (cleared int, err error) {
	err = s.update(func(list Readings) Readings {
		list, cleared = slices.Clone(list), 0
		for i := range list {
			if r := &list[i]; r.RunningAt(now) && clears(target, r.target()) {
				r.Used, r.ResetsAt = 0, now.UTC()
				cleared++
			}
		}
		return list
	})
	return cleared, err
}

// update takes the lock only if there is something to write. Most answers repeat the last reading.
func (s ReadingStore) update(change func(Readings) Readings) error {
	before, _ := s.Load() // a damaged file has nothing to keep
	if slices.Equal(before, change(before)) {
		return nil
	}
	return files.Locked(string(s), func() error {
		list, _ := s.Load()
		return files.WriteJSON(string(s), storedReadings{readingsVersion, append(Readings{}, change(list)...)})
	})
}
