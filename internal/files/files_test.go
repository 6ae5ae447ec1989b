package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pi-auto/internal/testkit"
)

func TestInputPastItsLimitIsRefused(t *testing.T) {
	full := strings.Repeat("x", 1024)
	_, err := ReadAll("stdin", strings.NewReader(full), KiB)
	testkit.Check(t, err)
	_, err = ReadAll("stdin", strings.NewReader(full+"x"), KiB)
	testkit.Fails(t, err, "stdin: larger than the limit of 1 KiB")
}

func TestAWriteKeepsALinkAndTheFilesMode(t *testing.T) {
	dir := t.TempDir()
	target, link := testkit.Write(t, filepath.Join(dir, "dotfiles", "c.json"), "old"), filepath.Join(dir, "c.json")
	testkit.Check(t, os.Chmod(target, 0o640))
	testkit.Check(t, os.Symlink(target, link))
	testkit.Check(t, Write(link, []byte("new")))
	info, err := os.Stat(target)
	testkit.Check(t, err)
	testkit.Equal(t, []any{"new", os.FileMode(0o640)}, []any{testkit.Read(t, target), info.Mode()})
}

func TestALinkThatLeadsNowhereIsNeitherAbsentNorReplaced(t *testing.T) {
	for name, c := range map[string]struct{ target, below string }{
		"moved file":     {"moved", ""},
		"moved folder":   {"moved", "deep/c.json"},
		"through a file": {"plain/c.json", ""},
		"loop":           {"link", ""},
		"folder loop":    {"link", "c.json"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			testkit.Write(t, filepath.Join(dir, "plain"), "")
			link := filepath.Join(dir, "link")
			testkit.Check(t, os.Symlink(c.target, link))
			path := filepath.Join(link, c.below)

			_, _, err := ReadIfPresent(path, KiB)
			testkit.Fails(t, err, link)
			testkit.Fails(t, Write(path, []byte("new")), link)
			target, err := os.Readlink(link)
			testkit.Check(t, err)
			testkit.Equal(t, c.target, target)
		})
	}
}

func TestAFileMissingFromALinkedFolderIsAbsent(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	testkit.Check(t, os.Symlink(t.TempDir(), link))
	_, present, err := ReadIfPresent(filepath.Join(link, "deep", "c.json"), KiB)
	testkit.Check(t, err)
	testkit.Equal(t, false, present)
}
