// Package pi knows where the Pi coding agent keeps its files, which projects it trusts, and those of its
// settings that bear on routing.
//
// A Folder is Pi's agent folder, and is all that package workspace sees of Pi. A project is trusted when the
// user has told Pi that its files may configure the agent. Below this package, session reads Pi's logs and
// extension is what Pi loads.
package pi

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
)

const settingsLimit = 4 * files.MiB

// A Folder is Pi's agent folder, usually ~/.pi/agent.
type Folder struct {
	Dir  string
	Home string
	// CloudRegion is the AWS region that Pi would use, if the environment names one.
	CloudRegion string
	// LongCache is set if the environment has Pi ask for long retention.
	LongCache bool
}

// FindFolder locates the agent folder as Pi does.
func FindFolder(getenv func(string) string) (Folder, error) {
	folder := Folder{Home: getenv("HOME"), CloudRegion: cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"))}
	folder.LongCache = getenv("PI_CACHE_RETENTION") == "long"
	if runtime.GOOS == "windows" {
		folder.Home = getenv("USERPROFILE")
	}
	switch moved := getenv("PI_CODING_AGENT_DIR"); {
	case moved != "":
		folder.Dir = folder.expand(moved)
	case folder.Home != "":
		folder.Dir = filepath.Join(folder.Home, ".pi", "agent")
	default:
		return folder, fmt.Errorf("cannot find Pi's agent folder: set HOME or PI_CODING_AGENT_DIR")
	}
	return folder, nil
}

// Path returns a path inside the folder.
func (f Folder) Path(elements ...string) string {
	return filepath.Join(f.Dir, filepath.Join(elements...))
}

// ProjectDir names the folder in a project that holds its files for Pi.
func (Folder) ProjectDir() string { return ".pi" }

func (f Folder) expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		return filepath.Join(f.Home, path[1:])
	}
	return path
}

// Settings is the part of Pi's settings.json that concerns routing.
type Settings struct {
	DefaultProjectTrust string `json:"defaultProjectTrust"`
	SessionDir          string `json:"sessionDir"`
	// A package is a source, or an object with one.
	Packages   []any `json:"packages"`
	Extensions []any `json:"extensions"`
}

// Settings reads the user's settings.
func (f Folder) Settings() (Settings, error) {
	var settings Settings
	err := f.read("settings.json", &settings)
	return settings, err
}

// SessionDir returns where Pi records sessions when it runs in project, which a relative path starts from.
// Pi takes this one setting from a project whether it is trusted or not.
func (f Folder) SessionDir(project string, getenv func(string) string) (string, error) {
	if dir := getenv("PI_CODING_AGENT_SESSION_DIR"); dir != "" {
		return f.expand(dir), nil
	}
	settings, err := f.Settings()
	if err != nil {
		return "", err
	}
	own := Folder{Dir: filepath.Join(project, f.ProjectDir())}
	if own.read("settings.json", &settings) != nil {
		// The parser's message can quote the file, which may be a link to a secret.
		return "", fmt.Errorf("%s: not readable as Pi's settings", own.Path("settings.json"))
	}
	if settings.SessionDir != "" {
		return f.expand(settings.SessionDir), nil
	}
	return f.Path("sessions"), nil
}

// Trusts reports whether the user has said that project may configure Pi.
// Pi itself trusts a project unasked when it holds none of Pi's own files.
func (f Folder) Trusts(project string) (bool, error) {
	var saved map[string]*bool
	if err := f.read("trust.json", &saved); err != nil {
		return false, err
	}
	dir, err := filepath.EvalSymlinks(project)
	if err != nil {
		return false, err
	}
	for {
		for path, decision := range saved {
			if decision != nil && (path == dir || runtime.GOOS == "windows" && strings.EqualFold(path, dir)) {
				return *decision, nil
			}
		}
		if dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	settings, err := f.Settings()
	return settings.DefaultProjectTrust == "always", err
}

func (f Folder) read(name string, into any) error {
	text, present, err := files.ReadIfPresent(f.Path(name), settingsLimit)
	if err != nil || !present || len(text) == 0 {
		return err
	}
	return jsonc.Unmarshal(f.Path(name), text, into)
}
