package jsonscan

import (
	"encoding/binary"
	"math/bits"
)

// Source code in a log has an escape every few bytes, and a search for each would be most of the work. The two leaps
// pass over the plain cases, eight bytes at a time. Either may stop anywhere, and its caller deals with what follows.

// matches sets the top bit of each of the first eight bytes that equals b, and clears every other bit.
func matches(data []byte, b byte) uint64 {
	const ones, lowBits = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	differing := binary.LittleEndian.Uint64(data) ^ ones*uint64(b)
	return ^(differing&lowBits + lowBits | differing | lowBits)
}

// leapQuotes returns how many bytes, from data[2] on, hold no quote but those after a single backslash.
func leapQuotes(data []byte) (passed int) {
	for ; len(data) >= 10; data, passed = data[8:], passed+8 {
		quotes := matches(data[2:], '"')
		if quotes == 0 {
			continue
		}
		escaped := matches(data[1:], '\\') &^ matches(data, '\\')
		if others := quotes &^ escaped; others != 0 {
			return passed + bits.TrailingZeros64(others)/8
		}
	}
	return passed
}

// leapEscapes returns how many bytes hold neither \\ nor \u, and how many backslashes are among them.
func leapEscapes(text []byte) (passed, escapes int) {
	for ; len(text) >= 9; text, passed = text[8:], passed+8 {
		backslashes := matches(text, '\\')
		if backslashes == 0 {
			continue
		}
		if backslashes&(matches(text[1:], '\\')|matches(text[1:], 'u')) != 0 {
			break
		}
		escapes += bits.OnesCount64(backslashes)
	}
	return passed, escapes
}
