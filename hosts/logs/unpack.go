package logs

import (
	"bufio"
	"errors"
	"io"

	"pi-auto/internal/files"
	"pi-auto/internal/zstd"
)

// An unpacker turns files into UTF-8 text, one after another, and reuses its memory.
type unpacker struct{ start *bufio.Reader }

// text goes by a file's first bytes, and not by its name.
func (u *unpacker) text(input io.Reader) (text io.Reader, compressed bool, err error) {
	if u.start == nil {
		// Larger reads bypass so small a buffer, and are not copied.
		u.start = bufio.NewReaderSize(nil, 4<<10)
	}
	u.start.Reset(input)
	first, err := u.start.Peek(len(zstd.Magic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, false, err
	case len(first) > 0 && first[0] == '{':
		return u.start, false, nil
	case string(first) != zstd.Magic:
		return files.Text(u.start), false, nil
	}
	text, err = zstd.NewReader(u.start)
	return text, true, err
}
