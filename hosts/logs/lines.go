package logs

import (
	"bufio"
	"bytes"
	"io"

	"pi-auto/internal/files"
)

// LineLimit is the longest line that is read. Real ones reach tens of megabytes.
const LineLimit = 128 * files.MiB

// A longer line is skipped, but not for ever: it may be a device's, and have no end.
const mostSkipped = 8 * int(LineLimit)

var errLongLine = Limit("the line is longer than the limit of " + LineLimit.String())

// Lines scans lines of up to LineLimit, starting with the given buffer. It stops at a longer one.
func Lines(input io.Reader, buffer []byte) *bufio.Scanner { return new(splitter).scan(input, buffer) }

// A splitter is bufio.ScanLines, except that it does not search the start of a
// long line again after every read, which would take quadratic time.
type splitter struct {
	searched int
	// skips lets a line that is too long pass. Only its end is returned, and skipped counts the bytes before that.
	skips   bool
	skipped int
}

func (s *splitter) scan(input io.Reader, buffer []byte) *bufio.Scanner {
	lines := bufio.NewScanner(input)
	lines.Buffer(buffer, int(LineLimit))
	lines.Split(s.split)
	return lines
}

func (s *splitter) split(data []byte, atEOF bool) (int, []byte, error) {
	end := bytes.IndexByte(data[s.searched:], '\n')
	switch {
	case end >= 0:
		end, s.searched = s.searched+end, 0
		return end + 1, data[:end], nil
	case atEOF && len(data) > 0:
		s.searched = 0
		return len(data), data, nil
	case len(data) >= int(LineLimit) && s.skips && s.skipped < mostSkipped:
		s.searched, s.skipped = 0, s.skipped+len(data)
		return len(data), nil, nil
	}
	s.searched = len(data)
	return 0, nil, nil
}
