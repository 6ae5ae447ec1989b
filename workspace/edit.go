package workspace

import (
	"pi-auto/datasets"
	"pi-auto/internal/files"
	"pi-auto/router"
)

// ProjectConfig returns the project's config if it applies on top of the writable one, and otherwise "".
func (w *Workspace) ProjectConfig() string {
	if w.ConfigPath != "" {
		return ""
	}
	return w.projectFile(routerFile)
}

// EditConfig puts settings into the writable config file, or leaves it as it was.
func (w *Workspace) EditConfig(settings []router.Setting, library datasets.Library) error {
	path := w.WritablePath()
	text, present, err := files.ReadIfPresent(path, router.ConfigLimit)
	if err != nil {
		return err
	}
	if !present {
		text = []byte("{\n}\n")
	}
	if text, err = router.EditConfig(path, text, settings); err != nil {
		return err
	}
	if _, err := router.DefaultConfig().Merge(path, text, library); err != nil {
		return err
	}
	return files.Write(path, text)
}
