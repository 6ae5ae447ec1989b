package session

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"pi-auto/internal/files"
	"pi-auto/transcript"
)

// A damaged file should not bury the report.
const warningsPerFile = 10

// A File is a session that has been read.
type File struct {
	transcript.Session
	// IsSession is false for a file of some other kind.
	IsSession bool
	Warnings  []string

	// parent is the path of the session that this one was forked from or started by.
	parent   string
	launches []launch
}

// A Reader reads session files one after another, reusing its memory.
type Reader struct {
	tree    transcript.Tree
	decoder Decoder
	disk    *bufio.Reader
	buffer  []byte
}

// ReadFile reads the session at path.
func (r *Reader) ReadFile(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return r.Read(path, file)
}

// Prompt returns the text of the last user message of the last session read.
func (r *Reader) Prompt() string { return r.tree.Prompt }

// Read streams a session. A line that cannot be read is a warning.
func (r *Reader) Read(path string, input io.Reader) (*File, error) {
	if r.buffer == nil {
		r.disk, r.buffer = bufio.NewReaderSize(nil, 64<<10), make([]byte, 256<<10)
	}
	r.disk.Reset(input)
	lines := Lines(files.Text(r.disk), r.buffer)

	tree := &r.tree
	tree.Reset()
	file := &File{Session: transcript.Session{Path: path, Agent: "pi"}}
	number, torn := 0, 0
scan:
	for lines.Scan() {
		number++
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		event, err := r.decoder.Decode(line)
		switch {
		case file.IsSession && errors.Is(err, errTooManyParts):
			return nil, fmt.Errorf("%s:%d: %w", path, number, err)
		case tree.Len() == mostEntries:
			return nil, fmt.Errorf("%s:%d: more than the limit of %d entries", path, number, mostEntries)
		case err != nil:
			// The decoder's own message can quote the line, and so a prompt.
			if torn++; torn <= warningsPerFile {
				file.warn(number, "torn or malformed line, skipped")
			} else if !file.IsSession {
				break scan
			}
			continue
		}
		e := &r.decoder.entry
		if !file.IsSession {
			// If the header itself is torn, what follows it still counts.
			if file.IsSession = e.Type == "session" || torn > 0 && e.Type != ""; !file.IsSession {
				break
			}
			file.Started, file.MayRepeat = e.unixMilli(), e.BranchedFrom != ""
			file.parent, file.Project = e.ParentSession, strings.Clone(e.Cwd)
		}
		event.Line = int32(number)
		tree.Add(event)
		file.noteSubagents(line, e, event, len(tree.Replies))
		// Version 1 has no ids, so there only a branch of another file can hold copies.
		file.MayRepeat = file.MayRepeat || e.Type != "session" && e.ID != ""
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: the line is longer than the limit of %s", path, number+1, LineLimit)
	case err != nil:
		return nil, err
	case !file.IsSession:
		file.Warnings = nil
		file.warn(1, `not a Pi session, which has one JSON entry on each line and starts with {"type":"session"}`)
	case torn > warningsPerFile:
		file.warn(number, fmt.Sprintf("%d more lines up to here were skipped", torn-warningsPerFile))
	}
	tree.Finish(&file.Session)
	file.settleRun()
	return file, nil
}

func (f *File) warn(line int, problem string) {
	f.Warnings = append(f.Warnings, fmt.Sprintf("%s:%d: %s", f.Path, line, problem))
}
