package sheet

import "bytes"

// withoutComments returns the table with its comments blank, so that line numbers hold.
func (h header) withoutComments() []byte {
	kept := make([]byte, 0, len(h.text))
	quoted := false
	for line := range bytes.Lines(h.text) {
		if !quoted && h.isComment(line) {
			line = []byte("\n")
		}
		// A cell in quotes can run over several lines.
		quoted = quoted != (bytes.Count(line, []byte(`"`))%2 == 1)
		kept = append(kept, line...)
	}
	return kept
}

// isComment tells a comment from a row whose first cell starts with #, as the task "#12" does.
// In doubt it is a row: a wrong row is an error, but a lost one would change the results unseen.
func (h header) isComment(line []byte) bool {
	if line[0] != '#' {
		return false
	}
	cells := 1 + bytes.Count(line, []byte(string(h.delimiter)))
	return cells == 1 || readsAsProse(line) && cells < h.columns
}

func readsAsProse(line []byte) bool {
	return line[0] == '#' && bytes.HasPrefix(bytes.TrimLeft(line, "#"), []byte(" "))
}
