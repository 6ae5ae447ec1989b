// Package files reads users' text files, and replaces stored ones so that a crash or a second process loses nothing.
//
// Every read has a Limit on its size, and returns UTF-8. A file that the user named may be a pipe, but one that
// is only looked for must be a regular file. Write replaces a file in one step. Locked keeps other processes
// out while a file is read, changed and written back.
package files

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Limit is the most bytes that a kind of input may have.
type Limit int64

// Units for limits.
const (
	KiB Limit = 1 << 10
	MiB Limit = 1 << 20
)

func (l Limit) String() string {
	if l >= MiB {
		return fmt.Sprintf("%d MiB", l/MiB)
	}
	return fmt.Sprintf("%d KiB", l/KiB)
}

// Text returns r as UTF-8, honouring a byte-order mark.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadAll reads the text of r, which messages call name.
func ReadAll(name string, r io.Reader, limit Limit) ([]byte, error) {
	return readSized(name, r, 0, limit)
}

// Read reads a file that the user named, which may be a pipe.
func Read(path string, limit Limit) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return readSized(path, file, info.Size(), limit)
}

// ReadIfPresent reads a file that is looked for rather than named. It must be
// a regular file, since a link to a terminal or a pipe would block for ever.
func ReadIfPresent(path string, limit Limit) (text []byte, present bool, err error) {
	info, err := Find(path)
	switch {
	case err != nil:
		return nil, true, err
	case info == nil:
		return nil, false, nil
	case !info.Mode().IsRegular():
		return nil, true, fmt.Errorf("%s: not a regular file", path)
	}
	text, err = Read(path, limit)
	return text, true, err
}

// ReadInside reads a regular file below dir, and follows no link out of dir.
func ReadInside(dir, name string, limit Limit) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	info, err := root.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", name)
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readSized(name, file, info.Size(), limit)
}

func readSized(name string, r io.Reader, size int64, limit Limit) ([]byte, error) {
	var raw bytes.Buffer
	if size <= int64(limit) {
		raw.Grow(int(size) + bytes.MinRead)
		if _, err := raw.ReadFrom(io.LimitReader(r, int64(limit)+1)); err != nil {
			return nil, err
		}
		size = int64(raw.Len())
	}
	if size > int64(limit) {
		return nil, fmt.Errorf("%s: larger than the limit of %s", name, limit)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw.Bytes())
	return text, err
}
