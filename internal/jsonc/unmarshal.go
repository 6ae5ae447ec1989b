package jsonc

import (
	"encoding/json"
	"errors"
	"fmt"

	fastjson "github.com/goccy/go-json"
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
	err = json.Unmarshal(plain.Pack(), into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return doc.errorAt(int(wrong.Offset), fmt.Errorf("%sexpected %s, not %s", prefix(wrong.Field), describe(wrong.Type), wrong.Value))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
