package session

import (
	"path/filepath"
	"strings"

	"pi-auto/hosts/logs"
	"pi-auto/transcript"
)

// placedAsRun reports whether a path ends as pi-subagents names a run's log.
func placedAsRun(path string) bool {
	return filepath.Base(path) == "session.jsonl" && strings.HasPrefix(filepath.Base(filepath.Dir(path)), "run-")
}

// settleRun decides whether a file is a subagent's. The tag alone is no proof: an AGENTS.md could hold one.
func settleRun(f *File) {
	switch placed := placedAsRun(f.Path); {
	case placed && f.Run == nil:
		f.Run = &transcript.Run{}
	case !placed && tiesOf(f).parent == "":
		f.Run = nil
	}
}

// A family finds the parents of runs.
type family struct{ byFolder, byName map[string]*File }

func familyOf(files []*File) family {
	known := family{map[string]*File{}, map[string]*File{}}
	for _, file := range files {
		known.byFolder[logs.RunsFolder(absolute(file.Path))] = file
		if !placedAsRun(file.Path) {
			known.byName[filepath.Base(file.Path)] = file
		}
	}
	return known
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// parentOf tries the folders above a run first, since the path in its header is stale once sessions are moved.
func (known family) parentOf(run *File) *File {
	for dir := filepath.Dir(absolute(run.Path)); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if parent := known.byFolder[dir]; parent != nil {
			return parent
		}
	}
	if parent := known.byFolder[logs.RunsFolder(tiesOf(run).parent)]; parent != nil {
		return parent
	}
	return known.byName[filepath.Base(tiesOf(run).parent)]
}

func join(files []*File) []*transcript.Session {
	known := familyOf(files)
	return logs.Adopt(files, func(run *File) *File {
		parent := known.parentOf(run)
		if parent != nil {
			obey(run, parent)
		}
		return parent
	})
}
