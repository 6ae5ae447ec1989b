package workspace

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Log appends one JSON line to the project's router.log.
func (w *Workspace) Log(record any) error {
	// A cloned repository could have made either name a link to a file of the user's.
	project, err := os.OpenRoot(w.Project)
	if err != nil {
		return err
	}
	defer project.Close()
	name := filepath.Join(w.Folder.ProjectDir(), "router.log")
	if err := project.MkdirAll(w.Folder.ProjectDir(), 0o755); err != nil {
		return err
	}
	if info, err := project.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", name)
	}
	file, err := project.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(record), file.Close())
}
