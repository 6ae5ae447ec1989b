package session

import (
	"bufio"
	"bytes"
	"io"
)

// Lines scans lines of up to LineLimit, starting with the given buffer.
func Lines(input io.Reader, buffer []byte) *bufio.Scanner {
	lines := bufio.NewScanner(input)
	lines.Buffer(buffer, int(LineLimit))
	lines.Split(splitLines())
	return lines
}

// splitLines is bufio.ScanLines, except that it does not search the start of a
// long line again after every read, which would take quadratic time.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.IndexByte(data[searched:], '\n')
		switch {
		case end >= 0:
			end, searched = searched+end, 0
			return end + 1, data[:end], nil
		case atEOF && len(data) > 0:
			searched = 0
			return len(data), data, nil
		}
		searched = len(data)
		return 0, nil, nil
	}
}
