// Package installer writes an adapter's files into an agent's folder, and takes them out again.
//
// Beside the files goes a receipt, which names the program and lists what was written. A later Install, or
// Uninstall, replaces or removes only files that the receipt lists.
package installer

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
)

// A Site is where one adapter goes. Paths inside it are relative to Root, with forward slashes.
type Site struct {
	Root string
	// Dir is the adapter's own folder, and holds the receipt.
	Dir string
	// BinDir takes a copy of a program that would not last where it is.
	BinDir string
}

const receiptVersion = 1

// A receipt tells the adapter where the program is, and Uninstall what was written.
type receipt struct {
	Version int      `json:"version"`
	Binary  string   `json:"binary"`
	Files   []string `json:"files"`
}

// Installed says where an adapter is and which program it runs.
type Installed struct {
	Dir    string `json:"dir"`
	Binary string `json:"binary"`
}

func (s Site) path(name string) string { return filepath.Join(s.Root, filepath.FromSlash(name)) }

func (s Site) receiptName() string { return s.Dir + "/installed.json" }

// Install writes the contents, by path, or brings installed ones up to date.
func (s Site) Install(contents map[string][]byte, binary string) (_ Installed, err error) {
	if s.Root, err = filepath.Abs(s.Root); err != nil {
		return Installed{}, err
	}
	old, _, err := s.readReceipt()
	if err != nil {
		return Installed{}, err
	}
	lasting := s.BinDir + "/" + filepath.Base(binary)
	// `go run` deletes its program on exit, or keeps it in a cache that is trimmed.
	passing := strings.Contains(binary, "go-build") || strings.HasSuffix(filepath.Dir(binary), "-d")
	if passing || binary == s.path(lasting) {
		if contents[lasting], err = os.ReadFile(binary); err != nil {
			return Installed{}, err
		}
		binary = s.path(lasting)
	}
	names := slices.Sorted(maps.Keys(contents))
	for _, name := range names {
		if _, err := os.Lstat(s.path(name)); err == nil && !slices.Contains(old.Files, name) {
			const foreign = "%s exists and was not written by `pi-auto install`; move it away first"
			return Installed{}, fmt.Errorf(foreign, s.path(name))
		}
	}

	// The receipt goes first, so that an interrupted install can be run again or removed.
	if err := s.writeReceipt(binary, slices.Concat(names, old.Files)); err != nil {
		return Installed{}, err
	}
	for _, name := range names {
		if err := files.Write(s.path(name), contents[name]); err != nil {
			return Installed{}, err
		}
	}
	if contents[lasting] != nil {
		if err := os.Chmod(binary, 0o755); err != nil {
			return Installed{}, err
		}
	}
	stale := slices.DeleteFunc(old.Files, func(name string) bool { return contents[name] != nil })
	if err := s.remove(stale); err != nil {
		return Installed{}, err
	}
	return Installed{s.path(s.Dir), binary}, s.writeReceipt(binary, names)
}

// Uninstall removes what Install wrote, and reports whether there was anything.
func (s Site) Uninstall() (bool, error) {
	installed, present, err := s.readReceipt()
	if err != nil || !present {
		return false, err
	}
	return true, s.remove(append(installed.Files, s.receiptName()))
}

func (s Site) writeReceipt(binary string, names []string) error {
	return files.WriteJSON(s.path(s.receiptName()), receipt{receiptVersion, binary, names})
}

func (s Site) readReceipt() (r receipt, present bool, err error) {
	file := s.path(s.receiptName())
	text, present, err := files.ReadIfPresent(file, files.MiB)
	if err == nil && present {
		err = jsonc.Unmarshal(file, text, &r)
	}
	if err == nil && slices.ContainsFunc(r.Files, func(name string) bool { return !filepath.IsLocal(name) }) {
		err = fmt.Errorf("%s lists a file outside the agent folder", file)
	}
	return r, present, err
}

// remove deletes files, and the folders that this leaves empty.
func (s Site) remove(names []string) error {
	for _, name := range names {
		if err := os.Remove(s.path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			// os.Remove would also delete a link to a folder that is in use.
			if info, err := os.Lstat(s.path(dir)); err != nil || !info.IsDir() || os.Remove(s.path(dir)) != nil {
				break
			}
		}
	}
	return nil
}

// Unpack returns the files of an embedded folder, by their paths under dir.
func Unpack(sources fs.FS, dir string) (map[string][]byte, error) {
	contents := map[string][]byte{}
	return contents, fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			contents[path.Join(dir, name)], err = fs.ReadFile(sources, name)
		}
		return err
	})
}
