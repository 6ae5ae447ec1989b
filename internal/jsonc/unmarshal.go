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

// Unmarshal fills into from a file in another program's format, ignoring
// unknown keys.
func Unmarshal(name string, text []byte, into any) error {
	// Most such files are plain JSON, and building a syntax tree for the pool
	// would be the largest part of the work of `route`.
	if fastjson.Unmarshal(text, into) == nil {
		return nil
	}
	doc, err := Parse(name, text)
	if err != nil {
		return err
	}
	plain := doc.Root.Clone()
	plain.Standardize() // keeps every offset
	for value := range plain.All() {
		// Python and spreadsheets write 32000.0, which Pi takes for 32000.
		if literal, ok := value.Value.(hujson.Literal); ok && literal.Kind() == '0' && bytes.HasSuffix(literal, []byte(".0")) {
			copy(literal[len(literal)-2:], "  ")
		}
	}
	err = json.Unmarshal(plain.Pack(), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:] // the whole path has Go's names in it
		return doc.errorAt(int(wrong.Offset), fmt.Errorf("%sexpected %s, not %s", prefix(key), describe(wrong.Type), wrong.Value))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
