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
