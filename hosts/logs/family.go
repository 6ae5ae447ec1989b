package logs

import (
	"os"
	"path/filepath"
	"strings"

	"pi-auto/transcript"
)

// RunsFolder returns where Pi and Claude Code keep the logs of a session's subagents.
func RunsFolder(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// runsBeside lists the folders of runs that go with the files among paths.
func runsBeside(paths []string) (folders []string) {
	for _, path := range paths {
		if folder := RunsFolder(path); folder != path {
			if info, err := os.Stat(folder); err == nil && info.IsDir() {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// Adopt puts each run under the session that it descends from. It returns the sessions, and the runs that have none.
// parentOf is asked only about runs, and may return nil.
func Adopt(files []*File, parentOf func(run *File) *File) (sessions []*transcript.Session) {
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
		if parent := parentOf(file); parent != nil && rootOf(parent) != file {
			parents[file] = parent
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
