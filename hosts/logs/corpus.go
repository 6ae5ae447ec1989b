package logs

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

// NoSessions is the error of paths that hold none.
type NoSessions struct{ Paths, Warnings []string }

func (e *NoSessions) Error() string {
	problem := "no sessions in " + strings.Join(e.Paths, ", ")
	return strings.Join(append([]string{problem}, e.Warnings[:min(len(e.Warnings), 3)]...), "; ")
}

// ReadAll reads, in parallel, the sessions in the files and folders at paths, with their subagents' runs.
// It calls advance, unless that is nil, after each file.
func ReadAll(paths []string, options Options, advance func(total int)) (*Corpus, error) {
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
		reader.Options = options
		if read[i], failures[i] = reader.ReadFile(found[i]); advance != nil {
			advance(len(found))
		}
	})

	corpus := &Corpus{Warnings: warnings}
	byAgent := map[string][]*File{}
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
			byAgent[file.Agent] = append(byAgent[file.Agent], file)
		}
	}
	if len(byAgent) == 0 {
		return nil, &NoSessions{paths, corpus.Warnings}
	}
	for _, format := range options.Formats {
		files := byAgent[format.Agent]
		slices.SortFunc(files, func(a, b *File) int { return byAge(&a.Session, &b.Session) })
		corpus.Sessions = append(corpus.Sessions, format.Join(files)...)
	}
	slices.SortStableFunc(corpus.Sessions, byAge)
	return corpus, nil
}

func byAge(a, b *transcript.Session) int {
	return cmp.Or(cmp.Compare(a.Started, b.Started), strings.Compare(a.Path, b.Path))
}

// Logs returns every log of the corpus: the sessions and their runs.
func (c *Corpus) Logs() (logs []*transcript.Session) {
	for _, session := range c.Sessions {
		logs = append(append(logs, session), session.Runs...)
	}
	return logs
}

// Models returns the set of "provider/id" that answered in an agent's sessions.
func (c *Corpus) Models(agent string) map[string]bool {
	models := map[string]bool{}
	for _, log := range c.Logs() {
		for i := 0; log.Agent == agent && i < len(log.Replies); i++ {
			if reply := &log.Replies[i]; reply.Answered {
				models[reply.Model.Value()] = true
			}
		}
	}
	return models
}

// Has reports whether any session is an agent's.
func (c *Corpus) Has(agent string) bool {
	return slices.ContainsFunc(c.Sessions, func(s *transcript.Session) bool { return s.Agent == agent })
}
