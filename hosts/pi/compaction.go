package pi

import (
	"cmp"
	"path/filepath"

	"pi-auto/internal/files"
	"pi-auto/router"
)

type compactionSettings struct {
	Compaction struct {
		Enabled        *bool `json:"enabled"`
		ReserveTokens  int   `json:"reserveTokens"`
		ModelOverrides struct {
			// Pi looks these up by the selected model, not by the one that a request is routed to.
			Router struct {
				ReserveTokens int `json:"reserveTokens"`
			} `json:"pi-router/auto"`
		} `json:"modelOverrides"`
	} `json:"compaction"`
}

// Host returns the settings of Pi's that routing must allow for.
func (f Folder) Host(project string, trusted func() (bool, error)) router.Host {
	return router.Host{
		ReserveTokens: f.reserveTokens(project, trusted),
		CloudRegion:   f.CloudRegion,
		LongCache:     f.LongCache,
	}
}

// reserveTokens returns how little must be left of a window for Pi to compact, or 0 for its default.
// A project's settings count if it is trusted. Like Pi, it passes over a file that it cannot read.
func (f Folder) reserveTokens(project string, trusted func() (bool, error)) int {
	var settings compactionSettings
	_ = f.read("settings.json", &settings)
	own := Folder{Dir: filepath.Join(project, f.ProjectDir())}
	if info, _ := files.Find(own.Path("settings.json")); project != "" && info != nil {
		if ok, _ := trusted(); ok {
			_ = own.read("settings.json", &settings)
		}
	}
	compaction := &settings.Compaction
	if compaction.Enabled != nil && !*compaction.Enabled {
		return 0
	}
	const absurd = 1 << 30
	return min(max(cmp.Or(compaction.ModelOverrides.Router.ReserveTokens, compaction.ReserveTokens), 0), absurd)
}
