package workspace

import (
	"bytes"
	"encoding/json"
	"fmt"

	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
	"pi-auto/model"
	"pi-auto/pi/catalog"
)

const snapshotVersion = 1

type snapshot struct {
	Version int           `json:"version"`
	Models  []model.Model `json:"models"`
}

// A Pool is some models and where they came from.
type Pool struct {
	Models []model.Model
	Origin string
	// Assumed is set when the models are the catalogue's, not the user's own.
	Assumed bool
}

func (w *Workspace) snapshotPath() string { return w.Folder.Path("pi-auto", "pool.json") }

// Pool returns the models in the named file; else those that Pi last had; else
// the catalogue's models of the assumed providers.
func (w *Workspace) Pool(named string, assumed func(provider string) bool) (Pool, error) {
	if named != "" {
		text, err := files.Read(named, model.PoolLimit)
		if err != nil {
			return Pool{}, err
		}
		models, err := model.ParsePool(named, text)
		return Pool{Models: models, Origin: named}, err
	}
	text, present, err := files.ReadIfPresent(w.snapshotPath(), model.PoolLimit)
	if err != nil {
		return Pool{}, err
	}
	if !present {
		return Pool{catalog.Models(assumed), "Pi's catalogue", true}, nil
	}
	var saved snapshot
	err = jsonc.Unmarshal(w.snapshotPath(), text, &saved)
	if err == nil && saved.Version != snapshotVersion {
		err = fmt.Errorf("%s: not a snapshot in format %d", w.snapshotPath(), snapshotVersion)
	}
	if err != nil {
		return Pool{}, fmt.Errorf("%w; start Pi to write it again", err)
	}
	return Pool{Models: saved.Models, Origin: w.snapshotPath()}, nil
}

// SaveSnapshot stores the pool for the command line, if it has changed.
func (w *Workspace) SaveSnapshot(models []model.Model) error {
	text, err := json.Marshal(snapshot{snapshotVersion, models})
	if err != nil {
		return err
	}
	if old, _, err := files.ReadIfPresent(w.snapshotPath(), model.PoolLimit); err == nil && bytes.Equal(old, text) {
		return nil
	}
	return files.Write(w.snapshotPath(), text)
}
