package jsonscan

import (
	"bytes"
	"strings"

	json "github.com/goccy/go-json"
)

// Text is a string as it is written, with its escapes. It is valid only as long as the line.
type Text []byte

// Text reads a string.
func (c *Cursor) Text() Text {
	if c.Peek() != '"' {
		c.unexpected(c.Raw())
		return nil
	}
	return c.quoted()
}

// Is reports whether the text is a word that needs no escapes.
func (t Text) Is(word string) bool { return string(t) == word }

// String decodes the text. One with a bad escape stays as it is written.
func (t Text) String() string {
	if bytes.IndexByte(t, '\\') < 0 {
		return string(t)
	}
	// A prompt can be very long, and the library would copy it four times.
	var decoded strings.Builder
	decoded.Grow(len(t))
	for rest := []byte(t); ; rest = rest[1:] {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			decoded.Write(rest)
			return decoded.String()
		}
		decoded.Write(rest[:at])
		if rest = rest[at+1:]; len(rest) == 0 || commonEscapes[rest[0]] == 0 {
			return t.decodeAny()
		}
		decoded.WriteByte(commonEscapes[rest[0]])
	}
}

var commonEscapes = [256]byte{'n': '\n', 'r': '\r', 't': '\t', '"': '"', '\\': '\\'}

func (t Text) decodeAny() (decoded string) {
	if json.Unmarshal([]byte(`"`+string(t)+`"`), &decoded) != nil {
		return string(t)
	}
	return decoded
}

// Escaping returns how many more characters the text has as it is written than once it is decoded.
func (t Text) Escaping() (extra int) {
	for {
		passed, escapes := leapEscapes(t)
		extra, t = extra+escapes, t[passed:]
		at := bytes.IndexByte(t, '\\')
		if at < 0 || at+1 == len(t) {
			return extra
		}
		length := 2
		if t[at+1] == 'u' && at+6 <= len(t) {
			length = 6
			if isSurrogatePair(t[at:]) {
				length = 12
			}
		}
		extra, t = extra+length-1, t[at+length:]
	}
}

// isSurrogatePair reports whether a text that starts with \u has one from D800 to DBFF, then one from DC00 to DFFF.
func isSurrogatePair(t Text) bool {
	const lower = 0x20
	return len(t) >= 12 && t[2]|lower == 'd' && t[3] >= '8' && t[3]|lower < 'c' &&
		t[6] == '\\' && t[7] == 'u' && t[8]|lower == 'd' && t[9]|lower >= 'c'
}
