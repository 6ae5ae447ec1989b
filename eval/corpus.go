// Package eval replays recorded sessions through the router's own decision,
// compares it with fixed models, and tunes it.
package eval

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"pi-auto/hosts/pi/session"
)

// A Corpus is sessions that have been read, oldest first, so that an entry
// comes before its copies in forks.
type Corpus struct {
	Sessions []*session.File
	Warnings []string
}

// Read reads, in parallel, the sessions in the files and folders at paths.
func Read(paths []string) (*Corpus, error) {
	found, warnings, err := session.Find(paths)
	if err != nil {
		return nil, err
	}
	read, failures := make([]*session.File, len(found)), make([]error, len(found))
	inParallel(len(found), func(reader *session.Reader, i int) { read[i], failures[i] = reader.ReadFile(found[i]) })

	corpus := &Corpus{Warnings: warnings}
	for i, file := range read {
		if _, unreadable := errors.AsType[*fs.PathError](failures[i]); unreadable {
			corpus.Warnings = append(corpus.Warnings, fmt.Sprintf("%v, skipped", failures[i]))
			continue
		}
		if failures[i] != nil {
			return nil, failures[i]
		}
		corpus.Warnings = append(corpus.Warnings, file.Warnings...)
		if file.IsSession {
			corpus.Sessions = append(corpus.Sessions, file)
		}
	}
	if len(corpus.Sessions) == 0 {
		problem := append([]string{"no sessions in " + strings.Join(paths, ", ")}, corpus.Warnings[:min(len(corpus.Warnings), 3)]...)
		return nil, errors.New(strings.Join(problem, "; "))
	}
	slices.SortFunc(corpus.Sessions, func(a, b *session.File) int {
		return cmp.Or(cmp.Compare(a.Started, b.Started), strings.Compare(a.Path, b.Path))
	})
	return corpus, nil
}

// Providers returns the set of providers that answered in the sessions.
func (c *Corpus) Providers() map[string]bool {
	providers := map[string]bool{}
	for _, file := range c.Sessions {
		for i := range file.Replies {
			if reply := &file.Replies[i]; reply.Answered {
				providers[reply.Model.Value().Provider] = true
			}
		}
	}
	return providers
}

// inParallel runs count jobs on all cores. Each worker has its own Scratch.
func inParallel[Scratch any](count int, job func(scratch *Scratch, i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			var scratch Scratch
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				job(&scratch, i)
			}
		})
	}
	workers.Wait()
}
