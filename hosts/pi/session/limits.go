package session

import (
	"bytes"
	"fmt"

	"pi-auto/hosts/logs"
)

// This bounds memory where a size limit cannot: an empty block is three bytes, and takes far more when read.
const (
	mostParts = 100_000
	// A message's blocks lie this deep. What a tool nests deeper is skipped, and takes no memory.
	blockDepth = 3
)

var errTooManyParts = logs.Limit(fmt.Sprintf("the entry has more than the limit of %d parts", mostParts))

// hasTooManyParts counts the items of a line down to a message's blocks.
func hasTooManyParts(line []byte) bool {
	if len(line) <= mostParts || bytes.Count(line, []byte(",")) <= mostParts {
		return false
	}
	parts, depth, quoted := 0, 0, false
	for i := 0; i < len(line) && parts <= mostParts; i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == ',' && depth <= blockDepth:
			parts++
		}
	}
	return parts > mostParts
}
