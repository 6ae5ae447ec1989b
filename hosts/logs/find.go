package logs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Find lists the files at the paths, and the logs in the folders
// among them at any depth. It follows links, and lists each file once.
func Find(paths []string) (found, warnings []string, err error) {
	finder := finder{seen: map[string]bool{}}
	for _, path := range paths {
		if err := finder.follow(path, true); err != nil {
			return nil, nil, err
		}
	}
	return finder.found, finder.warnings, nil
}

// namedAsLog also takes a log that Codex has compressed, and Claude Code's record of its side calls.
func namedAsLog(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, ".jsonl.zst") || name == "calls.jsonl.record"
}

type finder struct {
	// seen holds real paths.
	seen            map[string]bool
	found, warnings []string
}

// follow visits a path that may be, or lie behind, a link.
func (f *finder) follow(path string, named bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	realPath, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	// A pipe from the shell has no real path.
	if resolved, err := filepath.EvalSymlinks(realPath); err == nil {
		realPath = resolved
	}
	return f.visit(path, realPath, info.Mode().Type(), named)
}

func (f *finder) visit(path, realPath string, kind fs.FileMode, named bool) error {
	wanted := named || kind.IsDir() || kind.IsRegular() && namedAsLog(path)
	if !wanted || f.seen[realPath] {
		return nil
	}
	f.seen[realPath] = true
	if !kind.IsDir() {
		f.found = append(f.found, path)
		return nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		var err error
		switch name := entry.Name(); {
		case name == "subagent-artifacts": // second transcripts of Pi's runs that have their own sessions
		case entry.Type()&fs.ModeSymlink != 0:
			err = f.follow(filepath.Join(path, name), false)
		default:
			err = f.visit(filepath.Join(path, name), filepath.Join(realPath, name), entry.Type(), false)
		}
		if err != nil {
			f.warnings = append(f.warnings, fmt.Sprintf("%v, skipped", err))
		}
	}
	return err
}
