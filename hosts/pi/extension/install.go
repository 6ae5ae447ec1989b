// Package extension holds the TypeScript that Pi loads, and installs it.
//
// The TypeScript is Pi's adapter. It registers the virtual models, sends what Pi knows to "pi-auto serve", and
// acts on the answers. It is embedded in the program, so that the two are of one version.
//
// Install writes it into the agent folder with a receipt, which names the program and lists the files written.
// A later Install, or Uninstall, replaces or removes only files that the receipt lists.
package extension

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pi-auto/hosts/pi"
	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
)

// Version is that of the program and of the Pi package.
const Version = "0.1.0"

//go:embed *.ts
var sources embed.FS

// Paths are relative to the agent folder, with forward slashes.
const (
	extensionDir = "extensions/pi-auto"
	// Node looks here for "pi-auto/core" when another extension in the agent folder imports it.
	moduleDir   = "node_modules/pi-auto"
	receiptPath = extensionDir + "/installed.json"

	receiptVersion = 1
)

// The modules that other extensions may import.
var publicModules = []string{"core", "task-models"}

// A receipt tells the extension where the program is, and uninstall what was written.
type receipt struct {
	Version int      `json:"version"`
	Binary  string   `json:"binary"`
	Files   []string `json:"files"`
}

// Installed says where the extension is and which program it runs.
type Installed struct {
	Dir    string `json:"dir"`
	Binary string `json:"binary"`
}

// Install writes the extension, or brings an installed one up to date.
func Install(folder pi.Folder, binary string) (Installed, error) {
	var err error
	if folder.Dir, err = filepath.Abs(folder.Dir); err != nil {
		return Installed{}, err
	}
	old, _, err := readReceipt(folder)
	if err != nil {
		return Installed{}, err
	}
	contents, err := packageFiles()
	if err != nil {
		return Installed{}, err
	}
	lasting := "pi-auto/bin/" + filepath.Base(binary)
	// `go run` deletes its program on exit, or keeps it in a cache that is trimmed.
	if strings.Contains(binary, "go-build") || binary == folder.Path(lasting) ||
		strings.HasSuffix(filepath.Dir(binary), "-d") {
		if contents[lasting], err = os.ReadFile(binary); err != nil {
			return Installed{}, err
		}
		binary = folder.Path(lasting)
	}
	names := slices.Sorted(maps.Keys(contents))
	for _, name := range names {
		if _, err := os.Lstat(folder.Path(name)); err == nil && !slices.Contains(old.Files, name) {
			return Installed{}, fmt.Errorf(
				"%s exists and was not written by `pi-auto install`; move it away first",
				folder.Path(name),
			)
		}
	}

	// The receipt goes first, so that an interrupted install can be run again or removed.
	if err := files.WriteJSON(
		folder.Path(receiptPath),
		receipt{receiptVersion, binary, slices.Concat(names, old.Files)},
	); err != nil {
		return Installed{}, err
	}
	for _, name := range names {
		if err := files.Write(folder.Path(name), contents[name]); err != nil {
			return Installed{}, err
		}
	}
	if contents[lasting] != nil {
		if err := os.Chmod(binary, 0o755); err != nil {
			return Installed{}, err
		}
	}
	if err := remove(
		folder,
		slices.DeleteFunc(old.Files, func(name string) bool { return contents[name] != nil }),
	); err != nil {
		return Installed{}, err
	}
	return Installed{
			folder.Path(extensionDir),
			binary,
		}, files.WriteJSON(
			folder.Path(receiptPath),
			receipt{receiptVersion, binary, names},
		)
}

func packageFiles() (map[string][]byte, error) {
	contents := map[string][]byte{}
	entries, err := sources.ReadDir(".")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if contents[path.Join(extensionDir, entry.Name())], err = sources.ReadFile(entry.Name()); err != nil {
			return nil, err
		}
	}
	var exports []string
	for _, name := range publicModules {
		contents[path.Join(moduleDir, name+".ts")] = fmt.Appendf(
			nil,
			"export * from \"../../%s/%s.ts\";\n",
			extensionDir,
			name,
		)
		exports = append(exports, fmt.Sprintf(`"./%[1]s": "./%[1]s.ts"`, name))
	}
	manifest := fmt.Appendf(
		nil,
		`{ "name": "pi-auto", "version": %q, "type": "module", "exports": { %s } }`+"\n",
		Version,
		strings.Join(exports, ", "),
	)
	contents[path.Join(extensionDir, "package.json")], contents[path.Join(moduleDir, "package.json")] = manifest, manifest
	return contents, nil
}

// Uninstall removes what Install wrote, and reports whether there was anything.
func Uninstall(folder pi.Folder) (bool, error) {
	installed, present, err := readReceipt(folder)
	if err != nil || !present {
		return false, err
	}
	return true, remove(folder, append(installed.Files, receiptPath))
}

func readReceipt(folder pi.Folder) (r receipt, present bool, err error) {
	text, present, err := files.ReadIfPresent(folder.Path(receiptPath), files.MiB)
	if err == nil && present {
		err = jsonc.Unmarshal(folder.Path(receiptPath), text, &r)
	}
	if err == nil && slices.ContainsFunc(r.Files, func(name string) bool { return !filepath.IsLocal(name) }) {
		err = fmt.Errorf("%s lists a file outside the agent folder", folder.Path(receiptPath))
	}
	return r, present, err
}

// remove deletes files, and the folders that this leaves empty.
func remove(folder pi.Folder, names []string) error {
	for _, name := range names {
		if err := os.Remove(folder.Path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			// os.Remove would also delete a link to a folder that is in use.
			if info, err := os.Lstat(folder.Path(dir)); err != nil || !info.IsDir() || os.Remove(folder.Path(dir)) != nil {
				break
			}
		}
	}
	return nil
}
