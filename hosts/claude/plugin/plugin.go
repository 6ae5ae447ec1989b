// Package plugin holds the TypeScript that Claude Code loads, and installs it.
//
// The TypeScript is Claude Code's adapter. It tells "pi-auto serve" of each prompt and request, and puts the model
// that comes back on the request. Claude Code loads any plugin in its skills folder, so no setting is touched.
package plugin

import (
	"embed"
	"errors"
	"path/filepath"

	"pi-auto/internal/installer"
)

//go:embed .claude-plugin/plugin.json hooks
var sources embed.FS

const pluginDir = "skills/pi-auto"

// SiteIn returns where the plugin goes, for a user with that home folder and environment.
func SiteIn(home string, getenv func(string) string) (installer.Site, error) {
	site := installer.Site{Root: getenv("CLAUDE_CONFIG_DIR"), Dir: pluginDir, BinDir: pluginDir + "/program"}
	switch {
	case site.Root != "":
	case home == "":
		return site, errors.New("set HOME or CLAUDE_CONFIG_DIR, so that Claude Code's folder can be found")
	default:
		site.Root = filepath.Join(home, ".claude")
	}
	return site, nil
}

// Install writes the plugin, or brings an installed one up to date.
func Install(site installer.Site, binary string) (installer.Installed, error) {
	contents, err := installer.Unpack(sources, pluginDir)
	if err != nil {
		return installer.Installed{}, err
	}
	return site.Install(contents, binary)
}
