package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// writeReport writes what produce returns to path, if one was given. It never
// replaces an input, or a session that a slip of the shell has put in its place.
func writeReport(path string, inputs []string, produce func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	if target, err := os.Stat(path); err == nil {
		isInput := strings.EqualFold(filepath.Ext(path), ".jsonl")
		for _, input := range inputs {
			info, err := os.Stat(input)
			isInput = isInput || err == nil && os.SameFile(target, info)
		}
		if isInput {
			return fmt.Errorf("%s is an input, and is not replaced by a report; name another file", path)
		}
	}
	report, err := produce()
	if err != nil {
		return err
	}
	return os.WriteFile(path, report, 0o666)
}
