package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"pi-auto/hosts/pi/session"
)

// readSessions reads the logs at paths, or else those in Pi's own folder.
func (a *app) readSessions(paths []string) (*session.Corpus, error) {
	if len(paths) == 0 {
		dir, err := a.piFolder.SessionDir(a.Project, a.Getenv)
		if err != nil {
			return nil, fmt.Errorf("%w; mend it, or give the PATH of some sessions", err)
		}
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w; give the PATH of some", &session.NoSessions{Paths: []string{dir}})
		}
		paths = []string{dir}
	}
	// Reading makes much garbage and keeps little, so the collector would run all
	// the time. This untouched block, which takes no memory, spaces its runs out.
	defer runtime.KeepAlive(make([]byte, 8<<20))
	return session.ReadShowing(paths, a.progressBar("Reading"))
}
