package workspace

import (
	"fmt"
	"path/filepath"

	"pi-auto/internal/files"
	"pi-auto/router"
)

// layers applies the named file, or else the user's and then a trusted project's.
func (w *Workspace) layers(name, named string, apply func(path string, text []byte) error) (Found, error) {
	var found Found
	if named != "" {
		text, err := files.Read(named, router.ConfigLimit)
		if err != nil {
			return found, err
		}
		return Found{Files: []string{named}}, apply(named, text)
	}
	paths := []string{w.Folder.Path(name)}
	if path := w.projectFile(name); path != "" && !w.OwnOnly {
		switch trusted, err := w.Trusted(); {
		case err != nil:
			return found, err
		case trusted:
			paths = append(paths, path)
		default:
			found.Untrusted, found.Notices = path, []string{untrustedNotice(path, name)}
		}
	}
	for _, path := range paths {
		text, present, err := files.ReadIfPresent(path, router.ConfigLimit)
		if err != nil {
			return found, err
		}
		if !present {
			continue
		}
		if err := apply(path, text); err != nil {
			return found, err
		}
		found.Files = append(found.Files, path)
	}
	return found, nil
}

// projectFile returns the path of one of the project's files, or "" if it has none. It opens nothing.
func (w *Workspace) projectFile(name string) string {
	if w.Project == "" {
		return ""
	}
	path := filepath.Join(w.Project, w.Folder.ProjectDir(), name)
	// An error is left to the reader, which knows how much of it may be told.
	if info, err := files.Find(path); info == nil && err == nil {
		return ""
	}
	return path
}

// Trusted reports whether the project may configure routing.
func (w *Workspace) Trusted() (bool, error) {
	if w.Distrusted {
		return false, nil
	}
	return w.Folder.Trusts(w.Project)
}

// narrow applies an untrusted project's filter and lower budgets. A filter that cannot be read is an
// error, since going on without it could send the code where the project forbids.
func (w *Workspace) narrow(config *router.Config, found *Found) error {
	const advice = "The project is not trusted, so the file's content is not shown and no link is followed out of it. " +
		"Repair or remove the file, or run /trust in Pi there"
	name := filepath.Join(w.Folder.ProjectDir(), routerFile)
	path := filepath.Join(w.Project, name)
	text, err := files.ReadInside(w.Project, name, router.ConfigLimit)
	if err != nil {
		return fmt.Errorf("%s cannot be read (%w). %s", path, err, advice)
	}
	if config.Narrowing, err = router.FilterIn(path, text); err != nil {
		return fmt.Errorf("%w. %s", err, advice)
	}
	if config.Budget.Lower(router.BudgetIn(text)) {
		found.Notices = append(found.Notices, path+" lowers your budget, as even an untrusted project may")
	}
	return nil
}

func untrustedNotice(path, name string) string {
	exception := ""
	if name == routerFile {
		exception = ", except that its modelFilter narrows the pool"
	}
	const advice = "To trust it, run /trust in Pi there"
	return fmt.Sprintf("%s is ignored%s: the project is not trusted. %s", path, exception, advice)
}
