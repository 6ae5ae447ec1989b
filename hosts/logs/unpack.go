package logs

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"pi-auto/internal/files"
)

const zstdMagic = "\x28\xb5\x2f\xfd"

// An unpacker turns files into UTF-8 text, one after another, and reuses its memory.
type unpacker struct{ start *bufio.Reader }

// text goes by a file's first bytes, and not by its name.
func (u *unpacker) text(input io.Reader) (text io.Reader, compressed bool, err error) {
	if u.start == nil {
		// Larger reads bypass so small a buffer, and are not copied.
		u.start = bufio.NewReaderSize(nil, 4<<10)
	}
	u.start.Reset(input)
	first, err := u.start.Peek(len(zstdMagic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, false, err
	case len(first) > 0 && first[0] == '{':
		return u.start, false, nil
	case string(first) != zstdMagic:
		return files.Text(u.start), false, nil
	}
	// Without goroutines of its own it needs no closing. The window bounds its memory, as it does for `zstd -d`.
	text, err = zstd.NewReader(u.start, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	return text, true, err
}
