package sheet

import (
	"bytes"
	"slices"
	"strings"
)

const (
	// A title or notes may stand above the header.
	headerSearchLines = 30
	// A longer line is no header, and splitting it could take much memory.
	longestHeader = 64 << 10
)

// A header is where a table starts.
type header struct {
	// text is the table, from the header on.
	text       []byte
	linesAbove int
	delimiter  rune
	columns    int
}

// HasHeader reports whether text holds a table with every one of the columns.
func HasHeader(text []byte, columns ...string) bool {
	_, found := findHeader(text, columns)
	return found
}

func findHeader(text []byte, required []string) (header, bool) {
	if !bytes.ContainsRune(text, '\n') && bytes.ContainsRune(text, '\r') {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	above, offset := 0, 0
	for line := range bytes.Lines(text) {
		for _, delimiter := range ",;\t|" {
			if len(line) > longestHeader || !bytes.ContainsRune(line, delimiter) || readsAsProse(line) {
				continue
			}
			cells, _ := newReader(line, delimiter).Read()
			if hasAll(columnNames(cells), required) {
				return header{text[offset:], above, delimiter, len(cells)}, true
			}
		}
		if above, offset = above+1, offset+len(line); above == headerSearchLines {
			break
		}
	}
	return header{}, false
}

func columnNames(cells []string) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = strings.Join(strings.Fields(strings.ToLower(cell)), "_")
	}
	return names
}

func hasAll(have, want []string) bool {
	return !slices.ContainsFunc(want, func(column string) bool { return !slices.Contains(have, column) })
}
