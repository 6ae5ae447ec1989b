package logs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize/english"

	"pi-auto/internal/jsonscan"
)

const (
	// A damaged file should not bury the report.
	warningsPerFile = 10
	// A log may open with lines of types that are not known here, but not with more than this many.
	linesToRecognise = 100
)

// Options say how to read.
type Options struct {
	// Formats are those that a log may be in.
	Formats []*Format
	// SumsOnly lets parsers leave out the text and sizes of messages, which only a replay needs.
	SumsOnly bool
}

// A Reader reads logs one after another, reusing its memory.
type Reader struct {
	Options

	parsers  map[*Format]Parser
	unpacker unpacker
	buffer   []byte
}

// ReadFile reads the log at path.
func (r *Reader) ReadFile(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return r.Read(path, file)
}

// A reading is one log on its way.
type reading struct {
	*File
	// format and parser are nil until a line has been recognised.
	format       *Format
	parser       Parser
	splitter     splitter
	number, torn int
}

// Read streams a log. A line that cannot be read is a warning.
func (r *Reader) Read(path string, input io.Reader) (*File, error) {
	if r.buffer == nil {
		r.buffer, r.parsers = make([]byte, 256<<10), map[*Format]Parser{}
	}
	text, compressed, err := r.unpacker.text(input)
	if err != nil {
		return nil, err
	}
	log := &reading{File: &File{Path: path}, splitter: splitter{skips: true}}
	lines := log.splitter.scan(text, r.buffer)
	if err := r.readLines(log, lines); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, log.number, err)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, fmt.Errorf("%s:%d: %w", path, log.number+1, errLongLine)
	case err != nil && compressed:
		log.warn(log.number+1, fmt.Sprintf("the compressed file is damaged from here on (%v)", err))
	case err != nil:
		return nil, err
	case !log.IsSession:
		log.Warnings = nil
		log.warn(1, r.notALog())
	case log.torn > warningsPerFile:
		log.warn(log.number, fmt.Sprintf("%d more lines up to here were skipped", log.torn-warningsPerFile))
	}
	if log.IsSession {
		log.parser.Finish()
	}
	return log.File, nil
}

func (r *Reader) readLines(log *reading, lines *bufio.Scanner) error {
	for (log.IsSession || log.number < linesToRecognise) && lines.Scan() {
		log.number++
		err := r.readLine(log, bytes.TrimSpace(lines.Bytes()))
		if err == nil {
			continue
		}
		limit, passed := errors.AsType[Limit](err)
		switch {
		case passed && log.IsSession && log.format.Strict:
			return limit
		case limit == ErrTooManyEntries:
			log.warn(log.number, limit.Error()+", so the rest is skipped")
			return nil
		case !passed:
			err = ErrTorn // a decoder's own message can quote the line, and so a prompt
		}
		if log.torn++; log.torn <= warningsPerFile {
			log.warn(log.number, err.Error()+", skipped")
		}
	}
	return nil
}

func (r *Reader) readLine(log *reading, line []byte) error {
	if log.splitter.skipped > 0 {
		log.splitter.skipped = 0
		return errLongLine
	}
	if len(line) == 0 {
		return nil
	}
	if !log.IsSession {
		if err := r.recognise(log, line); !log.IsSession {
			return err
		}
	}
	return log.parser.Parse(line, int32(log.number))
}

func (r *Reader) recognise(log *reading, line []byte) error {
	const mostKeys = 100
	outline := Outline{Has: map[string]bool{}, AfterTorn: log.torn > 0}
	c := jsonscan.Over(line)
	for key := range c.Fields() {
		if string(key) == "type" {
			outline.Type = c.Text().String()
		}
		if len(outline.Has) < mostKeys {
			outline.Has[string(key)] = true
		}
	}
	if !c.Whole() {
		return ErrTorn
	}
	for _, format := range r.Formats {
		if format.Recognises(&outline) {
			if r.parsers[format] == nil {
				r.parsers[format] = format.NewParser(r.SumsOnly)
			}
			log.format, log.parser, log.splitter.skips = format, r.parsers[format], !format.Strict
			log.IsSession, log.Agent = true, format.Agent
			log.parser.Start(log.File)
			break
		}
	}
	return nil
}

func (r *Reader) notALog() string {
	titles := make([]string, len(r.Formats))
	for i, format := range r.Formats {
		titles[i] = format.Title
	}
	return fmt.Sprintf("not a %s session", english.WordSeries(titles, "or"))
}
