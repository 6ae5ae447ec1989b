package render

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

const proseColumns = 80

// wrap breaks a line between words. A word that is too long stays whole, so that a name can be copied.
func wrap(line string, indented bool) string {
	indent := ""
	if indented {
		indent = "  "
	}
	return indent + strings.Join(wrapAt(line, proseColumns-len(indent)), "\n"+indent)
}

func wrapAt(line string, columns int) (lines []string) {
	for word := range strings.SplitSeq(line, " ") {
		if last := len(lines) - 1; last >= 0 && displaywidth.String(lines[last]+" "+word) <= columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
