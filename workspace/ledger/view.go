package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"pi-auto/internal/files"
)

var errNotOurs = errors.New("it is not as pi-auto wrote it")

// A damage is a line that cannot be read.
type damage struct {
	path  string
	line  int
	cause error
}

func (d *damage) Error() string {
	mend := "Remove that line"
	if d.line == 1 {
		mend = "Restore the file"
	}
	const message = "%s:%d is damaged: %v. %s, or delete the file to count from zero"
	return fmt.Sprintf(message, d.path, d.line, d.cause, mend)
}

// A view is the lines of the file that have been read so far, and their sum.
type view struct {
	text  []byte
	lines int
	book  Book
	ids   map[string]bool
	// latest is the whole file as last read. Its memory is used again.
	latest bytes.Buffer
}

// update catches up with the file. It compares the bytes, since a size and a time would miss a replaced file.
func (v *view) update(path string) error {
	present, err := v.read(path)
	if err != nil {
		return err
	}
	rest, grown := bytes.CutPrefix(v.latest.Bytes(), v.text)
	if !grown {
		v.text, v.lines, v.book, v.ids = v.text[:0], 0, Book{}, nil
	}
	for line := range bytes.Lines(rest) {
		if len(bytes.TrimSpace(line)) == 0 && line[len(line)-1] != '\n' {
			break
		}
		if err := v.add(line); err != nil {
			return &damage{path, v.lines + 1, err}
		}
		v.text, v.lines = append(v.text, line...), v.lines+1
	}
	if present && v.lines == 0 {
		return &damage{path, 1, errors.New("it is empty")}
	}
	return nil
}

func (v *view) read(path string) (present bool, err error) {
	v.latest.Reset()
	info, err := files.Find(path)
	switch {
	case info == nil || err != nil:
		return false, err
	case !info.Mode().IsRegular() || info.Size() > int64(sizeLimit):
		return true, &damage{path, 1, fmt.Errorf("it is not a regular file of at most %s", sizeLimit)}
	}
	file, err := os.Open(path)
	if err != nil {
		return true, err
	}
	defer file.Close()
	_, err = v.latest.ReadFrom(file)
	return true, err
}

func (v *view) add(line []byte) error {
	switch {
	case line[len(line)-1] != '\n':
		return errors.New("it is cut short")
	case v.lines == 0:
		return v.start(line)
	case len(bytes.TrimSpace(line)) == 0:
		return nil
	}
	var entry Entry
	if err := decode(line, &entry); err != nil {
		return err
	}
	if err := entry.check(); err != nil {
		return err
	}
	if v.book.add(&entry); entry.ID != "" {
		v.ids = with(v.ids, entry.ID, true)
	}
	return nil
}

func (v *view) start(line []byte) error {
	var first firstLine
	err := decode(line, &first)
	if first.Version > version {
		return fmt.Errorf("this pi-auto is too old for its format, %d", first.Version)
	}
	if err != nil || first.Version != version {
		return errNotOurs
	}
	v.book = first.Book
	return v.book.check()
}

// decode is strict, as a damaged key would otherwise read as an amount of zero.
func decode(line []byte, value any) error {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if decoder.Decode(value) != nil {
		return errNotOurs
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errNotOurs
	}
	return nil
}
