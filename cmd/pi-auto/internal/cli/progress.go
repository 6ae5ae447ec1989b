package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Work that is over sooner than this shows no bar, which would only flicker.
const patience = 300 * time.Millisecond

// progressBar returns a function that advances a bar on stderr by one step, or nil if that is no terminal.
func (a *app) progressBar(work string) func(total int) {
	if file, ok := a.Stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return lateBar(a.Stderr, work, a.Now)
}

// lateBar draws once the work has proved long, and wipes the bar at the last step. Any goroutine may advance it.
func lateBar(out io.Writer, work string, now func() time.Time) func(total int) {
	var (
		lock sync.Mutex
		bar  *progressbar.ProgressBar
		done int
	)
	started := now()
	return func(total int) {
		lock.Lock()
		defer lock.Unlock()
		if done++; bar == nil && done < total && now().Sub(started) >= patience {
			bar = progressbar.NewOptions(
				total,
				progressbar.OptionSetWriter(out),
				progressbar.OptionSetDescription(work),
				progressbar.OptionSetPredictTime(false), // it would not know of the steps before it was drawn
				progressbar.OptionThrottle(50*time.Millisecond),
				progressbar.OptionClearOnFinish(),
			)
		}
		if bar != nil {
			_ = bar.Set(done) // a bar that cannot be drawn must not stop the work
		}
	}
}
