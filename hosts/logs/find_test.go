package logs

import (
	"os"
	"path/filepath"
	"testing"

	"pi-auto/internal/testkit"
)

func TestFindFollowsLinksOnceAndSkipsArtifacts(t *testing.T) {
	dir := t.TempDir()
	want := testkit.Write(t, filepath.Join(dir, "a", "deep", "s.jsonl"), "")
	testkit.Write(t, filepath.Join(dir, "subagent-artifacts", "s.jsonl"), "")
	testkit.Write(t, filepath.Join(dir, "notes.txt"), "")
	testkit.Check(t, os.Symlink(dir, filepath.Join(dir, "a", "loop")))
	testkit.Check(t, os.Symlink(want, filepath.Join(dir, "twice.jsonl")))
	found, _, err := Find([]string{dir, want})
	testkit.Check(t, err)
	testkit.Equal(t, []string{want}, found)
}
