package session

import (
	"os"
	"path/filepath"
	"strings"

	"pi-auto/transcript"
)

// runsFolder returns where pi-subagents keeps a session's runs, unless it is told otherwise.
func runsFolder(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// runsBeside lists the folders of runs that go with the files among paths.
func runsBeside(paths []string) (folders []string) {
	for _, path := range paths {
		if folder := runsFolder(path); folder != path {
			if info, err := os.Stat(folder); err == nil && info.IsDir() {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// placedAsRun reports whether a path ends as pi-subagents names a run's log.
func placedAsRun(path string) bool {
	return filepath.Base(path) == "session.jsonl" && strings.HasPrefix(filepath.Base(filepath.Dir(path)), "run-")
}

// settleRun decides whether a file is a subagent's. The tag alone is no proof: an AGENTS.md could hold one.
func (f *File) settleRun() {
	switch placed := placedAsRun(f.Path); {
	case placed && f.Run == nil:
		f.Run = &transcript.Run{}
	case !placed && f.parent == "":
		f.Run = nil
	}
}

// A family finds the parents of runs.
type family struct{ byFolder, byName map[string]*File }

func familyOf(files []*File) family {
	known := family{map[string]*File{}, map[string]*File{}}
	for _, file := range files {
		known.byFolder[runsFolder(absolute(file.Path))] = file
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
	if parent := known.byFolder[runsFolder(run.parent)]; parent != nil {
		return parent
	}
	return known.byName[filepath.Base(run.parent)]
}

// adopt puts each run under the session that it descends from. It returns the sessions, and the runs that have none.
func adopt(files []*File) (sessions []*transcript.Session) {
	known := familyOf(files)
	parents := map[*File]*File{}
	rootOf := func(file *File) *File {
		for parents[file] != nil {
			file = parents[file]
		}
		return file
	}
	for _, file := range files {
		if file.Run == nil {
			continue
		}
		// Damaged headers could make a circle.
		if parent := known.parentOf(file); parent != nil && rootOf(parent) != file {
			parents[file] = parent
			file.obey(parent)
		}
	}
	for _, file := range files {
		if root := rootOf(file); root == file {
			sessions = append(sessions, &file.Session)
		} else {
			root.Runs = append(root.Runs, &file.Session)
		}
	}
	return sessions
}
