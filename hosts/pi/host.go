package pi

import (
	"cmp"
	"path/filepath"

	"pi-auto/costs"
	"pi-auto/internal/files"
	"pi-auto/router"
)

type hostSettings struct {
	// CacheWarming counts only in the user's own file.
	CacheWarming any `json:"cacheWarming"`
	Compaction   struct {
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

// Host returns the settings of Pi's that routing must allow for. Like Pi, it passes over a file that it cannot read.
func (f Folder) Host(project string, trusted func() (bool, error)) router.Host {
	var settings hostSettings
	_ = f.read("settings.json", &settings)
	host := router.Host{CloudRegion: f.CloudRegion, LongCache: f.LongCache}
	switch settings.CacheWarming {
	case "off":
		host.Warming = costs.NeverWarm
	case "streaming":
		host.Warming = costs.WarmWhileWorking
	}
	host.ReserveTokens = f.reserveTokens(settings, project, trusted)
	return host
}

// reserveTokens returns how little must be left of a window for Pi to compact, or 0 for its default.
// A project's settings count if it is trusted.
func (f Folder) reserveTokens(settings hostSettings, project string, trusted func() (bool, error)) int {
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
