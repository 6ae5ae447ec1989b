package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	fastjson "github.com/goccy/go-json"
	"github.com/tailscale/hujson"
)

// mostItems bounds memory where a size limit cannot: an item of two bytes can take hundreds once it is read.
// Pi's whole catalogue has about 40,000.
const mostItems = 1_000_000

// itemsIn is at least the number of list elements and object members in text.
func itemsIn(text []byte) int {
	return bytes.Count(text, []byte(",")) + bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{"))
}

// Unmarshal fills into from a file in another program's format, ignoring
// unknown keys.
func Unmarshal(name string, text []byte, into any) error {
	if itemsIn(text) > mostItems {
		return fmt.Errorf("%s: more than the limit of %d items, counted by commas and brackets", name, mostItems)
	}
	// Most such files are plain JSON, and building a syntax tree for the pool
	// would be the largest part of the work of `route`.
	if fastjson.Unmarshal(text, into) == nil {
		return nil
	}
	doc, err := Parse(name, bytes.Clone(text)) // the changes below are made in place
	if err != nil {
		return err
	}
	plain := doc.Root
	plain.Standardize() // keeps every offset and line end
	for value := range plain.All() {
		// Python and spreadsheets write 32000.0, which Pi takes for 32000.
		if literal, ok := value.Value.(hujson.Literal); ok && literal.Kind() == '0' &&
			bytes.HasSuffix(literal, []byte(".0")) {
			copy(literal[len(literal)-2:], "  ")
		}
	}
	err = json.Unmarshal(plain.Pack(), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:] // the whole path has Go's names in it
		return doc.errorAt(
			int(wrong.Offset),
			fmt.Errorf("%sexpected %s, not %s", prefix(key), describe(wrong.Type), wrong.Value),
		)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
