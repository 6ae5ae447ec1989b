package logs

import (
	"bufio"
	"bytes"
	"io"

	"github.com/klauspost/compress/zstd"

	"pi-auto/internal/files"
)

var zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

// An unpacker turns files into UTF-8 text, one after another, and reuses its memory.
type unpacker struct {
	start *bufio.Reader
	zstd  *zstd.Decoder
}

// text goes by a file's first bytes, and not by its name.
func (u *unpacker) text(input io.Reader) (text io.Reader, compressed bool, err error) {
	if u.start == nil {
		// Larger reads bypass so small a buffer, and are not copied.
		u.start = bufio.NewReaderSize(nil, 4<<10)
	}
	u.start.Reset(input)
	first, err := u.start.Peek(len(zstdMagic))
	switch {
	case err != nil && err != io.EOF:
		return nil, false, err
	case len(first) > 0 && first[0] == '{':
		return u.start, false, nil
	case !bytes.Equal(first, zstdMagic):
		return files.Text(u.start), false, nil
	}
	if u.zstd == nil {
		// Files are already read in parallel. The bound on the window is that of the zstd program.
		u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return nil, true, err
		}
	}
	return u.zstd, true, u.zstd.Reset(u.start)
}
