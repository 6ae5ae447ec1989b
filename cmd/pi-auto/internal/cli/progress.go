package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/term"
)

// Work that is over sooner than this shows no bar, which would only flicker.
const patience = 300 * time.Millisecond

const barWidth = 40

// progressBar returns a function that advances a bar on stderr by one step, or nil if that is no terminal.
func (a *app) progressBar(work string) func(total int) {
	if file, ok := a.Stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return lateBar(a.Stderr, work, a.Now)
}

// lateBar draws once the work has proved long, and wipes the bar at the last step. Any goroutine may advance it.
//
// It uses no library, since the usual one links a web server that slows the start of every command.
func lateBar(out io.Writer, work string, now func() time.Time) func(total int) {
	var (
		lock  sync.Mutex
		shown string
		done  int
	)
	started := now()
	return func(total int) {
		lock.Lock()
		defer lock.Unlock()
		var line string
		switch done++; {
		case done < total && now().Sub(started) >= patience:
			line = fmt.Sprintf("%s %3d%% |%-*s|", work, 100*done/total, barWidth, strings.Repeat("█", barWidth*done/total))
		case shown != "":
			line = strings.Repeat(" ", utf8.RuneCountInString(shown))
		}
		if line != shown {
			shown = line
			_, _ = fmt.Fprint(out, "\r", line, "\r") // a bar that cannot be drawn must not stop the work
		}
	}
}
