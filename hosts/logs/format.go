// Package logs finds and reads the logs of any coding agent, and tells them apart by their content.
//
// A log is a file with one JSON object on each line, and may be compressed. Each agent has a Format, which
// recognises its lines, has a Parser turn them into a transcript, and joins the Files of one piece of work into a
// session. This package does the rest: it walks folders, cuts lines, sets limits and words the warnings. What it
// has read is a Corpus.
package logs

import (
	"errors"
	"fmt"

	"pi-auto/transcript"
)

// A Format is how one agent writes its logs.
type Format struct {
	// Agent is the name that a user types, and Title the one that they read.
	Agent, Title string
	// Recognises reports whether a line shows the log to be the agent's.
	Recognises func(line *Outline) bool
	NewParser  func(sumsOnly bool) Parser
	// Join takes the agent's files, oldest first. It returns their sessions, each with its runs.
	Join func(files []*File) []*transcript.Session
	// Strict refuses a log that passes a limit. Otherwise only the part beyond the limit is left out.
	Strict bool
}

// An Outline is the top of a line, from which its format can be told.
type Outline struct {
	Type string
	// Has holds the keys.
	Has map[string]bool
	// AfterTorn is set if an earlier line could not be read, which may have been a header.
	AfterTorn bool
}

// A Parser reads logs of one format, one after another, and reuses its memory.
type Parser interface {
	// Start begins a log, which the parser fills in.
	Start(file *File)
	// Parse takes the next line, which is valid only during the call. Any error but a Limit means that it is torn.
	Parse(line []byte, number int32) error
	Finish()
}

// A File is a log that has been read.
type File struct {
	transcript.Session
	// IsSession is false for a file of some other kind.
	IsSession bool
	Warnings  []string
	// Ties is what the parser leaves for its format's Join.
	Ties any
}

func (f *File) warn(line int, problem string) {
	f.Warnings = append(f.Warnings, fmt.Sprintf("%s:%d: %s", f.Path, line, problem))
}

// A Limit is the error of a line that passes one.
type Limit string

func (l Limit) Error() string { return string(l) }

// MostEntries bounds memory where a size cannot: an empty entry is three bytes, and takes far more when read.
const MostEntries = 500_000

// The errors that every parser may need.
var (
	ErrTorn           = errors.New("torn or malformed line")
	ErrTooManyEntries = Limit(fmt.Sprintf("more than the limit of %d entries", MostEntries))
)
