package jsonc

import (
	"encoding/json"
	"strings"
	"testing"

	"pi-auto/internal/testkit"
)

type sample struct {
	Name  string             `json:"name"`
	Count int                `json:"count" min:"0"`
	Rates map[string]float64 `json:"rates"`
	Parts []sample           `json:"parts"`
}

func TestTooManyItemsAreRefusedBeforeTheyAreBuilt(t *testing.T) {
	for _, item := range []string{"0,", "{},", "null,", "[[[[[[[[]]]]]]]],"} {
		text := []byte("[" + strings.Repeat(item, 4<<20/len(item)*2) + "]")
		testkit.AllocatesUnder(t, 1, func() {
			testkit.Fails(t, Unmarshal("p", text, new([]sample)), "p: more than the limit of 1000000 items")
		})
	}
}

func FuzzAFileIsReadOrRefusedWithItsName(f *testing.F) {
	f.Add(`{"name": "a\u00e9", "count": 3.0, "rates": {"x": 1e3}, "parts": [{"parts": []},]} // end`)
	f.Add("/* \" */ {\r\n  \"count\": 1 // one\r\n}")
	f.Fuzz(func(t *testing.T, text string) {
		named := func(err error) bool {
			if err != nil && !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("the error names no place: %v", err)
			}
			return err == nil
		}
		raw := []byte(text)
		named(Unmarshal("f", raw, new(sample)))
		testkit.Equal(t, text, string(raw))
		doc, err := Parse("f", raw)
		if !named(err) {
			testkit.Equal(t, false, json.Valid(raw) && tooDeepAt(raw) < 0)
			return
		}
		var before, after sample
		if !named(doc.Decode(&doc.Root, "", &before)) {
			return
		}
		before.Rates = map[string]float64{"x": 2}
		testkit.Check(t, doc.Set(&doc.Root, "rates", before.Rates))
		doc, err = Parse("f", doc.Bytes())
		testkit.Check(t, err)
		testkit.Check(t, doc.Decode(&doc.Root, "", &after))
		testkit.Equal(t, before, after)
	})
}
