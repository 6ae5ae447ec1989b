package workspace

import "pi-auto/router/quota"

// Readings returns the shared store of what providers have said of their plans.
func (w *Workspace) Readings() quota.ReadingStore {
	return quota.ReadingStore(w.Folder.Path("pi-auto", "readings.json"))
}
