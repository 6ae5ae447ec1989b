package session

import (
	"fmt"
	"path/filepath"
	"testing"

	"pi-auto/internal/testkit"
)

func TestARunElsewhereIsFoundByItsHeader(t *testing.T) {
	const header = `{"type":"session","parentSession":%q}` + "\n"
	const tag = `{"type":"message","message":{"role":"system","sections":{"a":"<active_agent name=\"kim\"/>"}}}`
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a-parent.jsonl":  fmt.Sprintf(header, "") + tag,
		"b-fork.jsonl":    fmt.Sprintf(header, "/moved/a-parent.jsonl"),
		"c-circle.jsonl":  fmt.Sprintf(header, "/moved/c-circle.jsonl") + tag,
		"runs/kims.jsonl": fmt.Sprintf(header, "/moved/a-parent.jsonl") + tag,
	} {
		testkit.Write(t, filepath.Join(dir, name), text)
	}
	corpus, err := ReadAll([]string{dir})
	testkit.Check(t, err)
	var found []string
	for _, s := range corpus.Sessions {
		found = append(found, fmt.Sprint(filepath.Base(s.Path), " ", s.Run != nil, len(s.Runs)))
	}
	testkit.Equal(t, []string{"a-parent.jsonl false 1", "b-fork.jsonl false 0", "c-circle.jsonl true 0"}, found)
}
