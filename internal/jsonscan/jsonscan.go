// Package jsonscan picks a few values out of a line of JSON, in one pass and without allocating.
//
// It is for logs whose format is another program's and changes often. A Cursor stands before a value. The caller
// reads it as the type that it expects, or leaves it to be skipped. A value of another type reads as zero, so one
// odd field does not cost the line. What is skipped is checked only for closing its strings and brackets, which
// is enough to find a torn line, and lets long text pass at the speed of a search for a byte.
package jsonscan

import (
	"bytes"
	"iter"
	"math"
	"strconv"
)

// A Cursor is a place in some JSON.
type Cursor struct {
	data             []byte
	at               int
	broken, mistyped bool
}

// Over returns a cursor at the start of data.
func Over(data []byte) Cursor { return Cursor{data: data} }

// Whole reports whether what was read was well formed, and nothing follows it.
func (c *Cursor) Whole() bool { return c.Peek() == 0 && c.at == len(c.data) && !c.broken }

// Mistyped reports whether any value but null was of another type than it was read as.
func (c *Cursor) Mistyped() bool { return c.mistyped }

func (c *Cursor) unexpected(raw []byte) { c.mistyped = c.mistyped || string(raw) != "null" }

// Offset returns how many bytes lie before the cursor.
func (c *Cursor) Offset() int { return c.at }

func (c *Cursor) fail() { c.at, c.broken = len(c.data), true }

// Peek returns the first byte of the next value, or 0 at the end.
func (c *Cursor) Peek() byte {
	for ; c.at < len(c.data); c.at++ {
		if b := c.data[c.at]; b > ' ' || b != ' ' && b != '\t' && b != '\r' && b != '\n' {
			return b
		}
	}
	return 0
}

func (c *Cursor) take(b byte) bool {
	found := c.Peek() == b
	if found {
		c.at++
	}
	return found
}

// Fields yields each key of an object, as it is written, with the cursor before its value.
func (c *Cursor) Fields() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := c.open('{', '}'); more; {
			key := c.key()
			start := c.at
			more = !c.broken && yield(key) && c.next(start, '}')
		}
	}
}

// Items yields once for each item of an array, with the cursor before it.
func (c *Cursor) Items() func(yield func() bool) {
	return func(yield func() bool) {
		for more := c.open('[', ']'); more; {
			c.Peek()
			start := c.at
			more = yield() && c.next(start, ']')
		}
	}
}

// Field is Fields for one key.
func (c *Cursor) Field(name string) func(yield func() bool) {
	return func(yield func() bool) {
		for key := range c.Fields() {
			if string(key) == name && !yield() {
				return
			}
		}
	}
}

// open enters an object or an array, and reports whether it has anything in it.
func (c *Cursor) open(opening, closing byte) bool {
	if !c.take(opening) {
		c.unexpected(c.Raw())
		return false
	}
	return !c.take(closing)
}

func (c *Cursor) key() []byte {
	if c.Peek() != '"' {
		c.fail()
		return nil
	}
	// Most keys are short, with no escapes and no space after them. A plain loop ends sooner than a search begins.
	rest, end := c.data[c.at+1:], 0
	for end < len(rest) && rest[end] != '"' && rest[end] != '\\' {
		end++
	}
	if end+2 < len(rest) && rest[end] == '"' && rest[end+1] == ':' && rest[end+2] > ' ' {
		c.at += len(`"":`) + end
		return rest[:end]
	}
	key := c.quoted()
	if !c.take(':') {
		c.fail()
	}
	c.Peek()
	return key
}

// next passes the value that began at start, unless it has been read, and reports whether another follows.
func (c *Cursor) next(start int, closing byte) bool {
	if c.at == start {
		c.Raw()
	}
	if c.take(',') {
		return true
	}
	if !c.take(closing) {
		c.fail()
	}
	return false
}

// quoted reads the string whose opening quote is next.
func (c *Cursor) quoted() []byte {
	start := c.at + 1
	for end := start; ; end++ {
		found := bytes.IndexByte(c.data[end:], '"')
		if found < 0 {
			c.fail()
			return nil
		}
		end += found
		before := end
		for c.data[before-1] == '\\' {
			before--
		}
		if (end-before)%2 == 0 {
			c.at = end + 1
			return c.data[start:end]
		}
		end += leapQuotes(c.data[end-1:])
	}
}

// Raw reads any value, and returns it as it is written.
func (c *Cursor) Raw() []byte {
	first := c.Peek()
	start := c.at
	switch first {
	case '"':
		c.quoted()
	case '{', '[':
		c.skipNested()
	default:
		for c.at < len(c.data) && inWord(c.data[c.at]) {
			c.at++
		}
		if c.at == start {
			c.fail()
		}
	}
	return c.data[start:c.at]
}

func inWord(b byte) bool {
	return b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b == '-' || b == '+' || b == '.' || b == 'E'
}

func (c *Cursor) skipNested() {
	for depth := 0; c.at < len(c.data); {
		switch c.data[c.at] {
		case '"':
			c.quoted()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if c.at++; depth == 0 {
			return
		}
	}
	c.fail()
}

// Bool reads a value, and reports whether it is true.
func (c *Cursor) Bool() bool {
	raw := c.Raw()
	if string(raw) != "true" && string(raw) != "false" {
		c.unexpected(raw)
	}
	return string(raw) == "true"
}

// Number reads a number. One that is too large is infinite.
func (c *Cursor) Number() float64 {
	raw := c.Raw()
	if len(raw) == 0 || raw[0] > '9' { // strconv would take "inf" and "nan"
		c.unexpected(raw)
		return 0
	}
	if whole, short := shortWhole(raw); short {
		return float64(whole)
	}
	number, err := strconv.ParseFloat(string(raw), 64)
	if err != nil {
		c.unexpected(raw)
	}
	return number
}

// shortWhole reads the commonest kind of number, several times faster than strconv.
func shortWhole(digits []byte) (whole int64, ok bool) {
	for _, digit := range digits {
		if digit < '0' || digit > '9' {
			return 0, false
		}
		whole = 10*whole + int64(digit-'0')
	}
	return whole, len(digits) < 19
}

// Count reads a number as a whole one that is not negative.
func (c *Cursor) Count() int { return int(min(max(c.Number(), 0), math.MaxInt/2)) }
