// Package extension holds the TypeScript that Pi loads, and installs it.
//
// The TypeScript is Pi's adapter. It registers the virtual models, sends what Pi knows to "pi-auto serve", and
// acts on the answers. It is embedded in the program, so that the two are of one version.
package extension

import (
	"embed"
	"fmt"
	"path"
	"strings"

	"pi-auto/hosts/pi"
	"pi-auto/internal/installer"
)

// Version is that of the program and of the Pi package.
const Version = "0.1.0"

//go:embed *.ts
var sources embed.FS

// Paths are relative to the agent folder, with forward slashes.
const (
	extensionDir = "extensions/pi-auto"
	// Node looks here for "pi-auto/core" when another extension in the agent folder imports it.
	moduleDir = "node_modules/pi-auto"
)

// The modules that other extensions may import.
var publicModules = []string{"core", "task-models"}

// SiteIn returns where the extension goes.
func SiteIn(folder pi.Folder) installer.Site {
	return installer.Site{Root: folder.Dir, Dir: extensionDir, BinDir: "pi-auto/bin"}
}

// Install writes the extension, or brings an installed one up to date.
func Install(folder pi.Folder, binary string) (installer.Installed, error) {
	contents, err := installer.Unpack(sources, extensionDir)
	if err != nil {
		return installer.Installed{}, err
	}
	var exports []string
	for _, name := range publicModules {
		const reexport = "export * from \"../../%s/%s.ts\";\n"
		contents[path.Join(moduleDir, name+".ts")] = fmt.Appendf(nil, reexport, extensionDir, name)
		exports = append(exports, fmt.Sprintf(`"./%[1]s": "./%[1]s.ts"`, name))
	}
	const fields = `{ "name": "pi-auto", "version": %q, "type": "module", "exports": { %s } }` + "\n"
	manifest := fmt.Appendf(nil, fields, Version, strings.Join(exports, ", "))
	contents[path.Join(extensionDir, "package.json")], contents[path.Join(moduleDir, "package.json")] = manifest, manifest
	return SiteIn(folder).Install(contents, binary)
}
