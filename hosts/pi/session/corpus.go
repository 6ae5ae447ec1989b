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

// ReadAll reads, in parallel, the sessions in the files and folders at paths, with their subagents' runs.
func ReadAll(paths []string) (*Corpus, error) { return ReadShowing(paths, nil) }

// NoSessions is the error of paths that hold none.
type NoSessions struct{ Paths, Warnings []string }

func (e *NoSessions) Error() string {
	problem := "no sessions in " + strings.Join(e.Paths, ", ")
	return strings.Join(append([]string{problem}, e.Warnings[:min(len(e.Warnings), 3)]...), "; ")
}

// ReadShowing is ReadAll that calls advance, unless it is nil, after each of the files.
func ReadShowing(paths []string, advance func(total int)) (*Corpus, error) {
	found, warnings, err := Find(paths)
	if err != nil {
		return nil, err
	}
	asked := len(found)
	if beside := runsBeside(paths); len(beside) > 0 {
		if found, warnings, err = Find(slices.Concat(paths, beside)); err != nil {
			return nil, err
		}
	}
	read, failures := make([]*File, len(found)), make([]error, len(found))
	parallel.Each(len(found), func(reader *Reader, i int) {
		if read[i], failures[i] = reader.ReadFile(found[i]); advance != nil {
			advance(len(found))
		}
	})

	corpus := &Corpus{Warnings: warnings}
	var files []*File
	for i, file := range read {
		if _, unreadable := errors.AsType[*fs.PathError](failures[i]); unreadable {
			corpus.Warnings = append(corpus.Warnings, fmt.Sprintf("%v, skipped", failures[i]))
			continue
		}
		if failures[i] != nil {
			return nil, failures[i]
		}
		corpus.Warnings = append(corpus.Warnings, file.Warnings...)
		if file.IsSession && (i < asked || file.Run != nil) {
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return nil, &NoSessions{paths, corpus.Warnings}
	}
	slices.SortFunc(files, func(a, b *File) int {
		return cmp.Or(cmp.Compare(a.Started, b.Started), strings.Compare(a.Path, b.Path))
	})
	corpus.Sessions = adopt(files)
	return corpus, nil
}

// Logs returns every file of the corpus: the sessions and their runs.
func (c *Corpus) Logs() (logs []*transcript.Session) {
	for _, session := range c.Sessions {
		logs = append(append(logs, session), session.Runs...)
	}
	return logs
}

// Providers returns the set of providers that answered in the sessions.
func (c *Corpus) Providers() map[string]bool {
	providers := map[string]bool{}
	for _, file := range c.Logs() {
		for i := range file.Replies {
			if reply := &file.Replies[i]; reply.Answered {
				provider, _, _ := strings.Cut(reply.Model.Value(), "/")
				providers[provider] = true
			}
		}
	}
	return providers
}
