package session

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"pi-auto/internal/parallel"
	"pi-auto/transcript"
)

// A Corpus is sessions that have been read, oldest first, so that an entry
// comes before its copies in forks.
type Corpus struct {
	Sessions []*transcript.Session
	Warnings []string
}

// ReadAll reads, in parallel, the sessions in the files and folders at paths.
func ReadAll(paths []string) (*Corpus, error) {
	found, warnings, err := Find(paths)
	if err != nil {
		return nil, err
	}
	read, failures := make([]*File, len(found)), make([]error, len(found))
	parallel.Each(len(found), func(reader *Reader, i int) { read[i], failures[i] = reader.ReadFile(found[i]) })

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
			corpus.Sessions = append(corpus.Sessions, &file.Session)
		}
	}
	if len(corpus.Sessions) == 0 {
		problem := append(
			[]string{"no sessions in " + strings.Join(paths, ", ")},
			corpus.Warnings[:min(len(corpus.Warnings), 3)]...)
		return nil, errors.New(strings.Join(problem, "; "))
	}
	slices.SortFunc(corpus.Sessions, func(a, b *transcript.Session) int {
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
				provider, _, _ := strings.Cut(reply.Model.Value(), "/")
				providers[provider] = true
			}
		}
	}
	return providers
}
