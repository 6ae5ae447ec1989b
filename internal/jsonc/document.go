// Package jsonc reads and edits JSON with comments and trailing commas, and names the file and line of whatever
// is wrong with it.
//
// A Document is a parsed file that keeps its comments and layout through an edit. Its Decode method is strict,
// and is for files that users write: it lays the file over a value key by key, and checks the rules in the
// struct's tags. Unmarshal is lenient, and is for files that programs write: it ignores unknown keys.
package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
)

// MaxDepth limits nesting, because the parser recurses.
const MaxDepth = 64

// A Document is a parsed file.
type Document struct {
	Name string
	Root hujson.Value
	text []byte
}

// An Error is a mistake in a file. Its cause may quote the file.
type Error struct {
	Name  string
	Line  int
	Cause error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.Name, e.Line, e.Cause) }

func (e *Error) Unwrap() error { return e.Cause }

// Parse parses text, which messages call name.
func Parse(name string, text []byte) (*Document, error) {
	// The parser wants a line end after a closing // comment.
	doc := &Document{Name: name, text: text}
	if !bytes.HasSuffix(text, []byte("\n")) {
		doc.text = append(bytes.Clone(text), '\n')
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, doc.errorAt(0, errors.New("invalid JSON: the file is empty"))
	}
	if offset := tooDeepAt(text); offset >= 0 {
		return nil, doc.errorAt(offset, fmt.Errorf("nested deeper than the limit of %d", MaxDepth))
	}
	var err error
	if doc.Root, err = hujson.Parse(doc.text); err != nil {
		var line, column int
		if _, scanErr := fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column); scanErr != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		line = min(line, bytes.Count(doc.text, []byte("\n")))
		cause := strings.Replace(
			errors.Unwrap(err).Error(),
			"unexpected EOF",
			"the file ends early; is a closing brace, bracket or quote missing?",
			1,
		)
		return nil, &Error{name, line, fmt.Errorf("invalid JSON: %.200s", cause)}
	}
	return doc, nil
}

// Member returns the value under key, or nil if v is no object or lacks it.
func Member(v *hujson.Value, key string) *hujson.Value {
	if object, ok := v.Value.(*hujson.Object); ok {
		for i := range object.Members {
			if Key(&object.Members[i]) == key {
				return &object.Members[i].Value
			}
		}
	}
	return nil
}

// Key returns a member's name.
func Key(member *hujson.ObjectMember) string {
	literal, _ := member.Name.Value.(hujson.Literal)
	return literal.String()
}

// Errorf returns an error that names the line of v.
func (d *Document) Errorf(v *hujson.Value, format string, args ...any) error {
	return d.errorAt(v.StartOffset, fmt.Errorf(format, args...))
}

func (d *Document) errorAt(offset int, err error) error {
	line := 1 + bytes.Count(d.text[:min(offset, len(d.text))], []byte("\n"))
	return &Error{d.Name, line, err}
}

// tooDeepAt returns the offset at which nesting passes MaxDepth, or -1.
func tooDeepAt(text []byte) int {
	depth := 0
	skipTo := func(from int, end string) int {
		if n := bytes.Index(text[from:], []byte(end)); n >= 0 {
			return from + n + len(end) - 1
		}
		return len(text)
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case bytes.HasPrefix(text[i:], []byte("//")):
			i = skipTo(i, "\n")
		case bytes.HasPrefix(text[i:], []byte("/*")):
			i = skipTo(i+2, "*/")
		case c == '[' || c == '{':
			if depth++; depth > MaxDepth {
				return i
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return -1
}
