package jsonscan

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"pi-auto/internal/testkit"
)

// rebuild reads a value as encoding/json would.
func rebuild(c *Cursor) (value any) {
	switch c.Peek() {
	case '{':
		object := map[string]any{}
		for key := range c.Fields() {
			object[Text(key).String()] = rebuild(c)
		}
		return object
	case '[':
		array := []any{}
		for range c.Items() {
			array = append(array, rebuild(c))
		}
		return array
	case '"':
		return c.Text().String()
	}
	_ = json.Unmarshal(c.Raw(), &value)
	return value
}

var awkwardText = rapid.StringOf(rapid.RuneFrom([]rune("\"\\\n{}[],:u é語😀\x00<")))

func drawValue(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
	case kind == 0 && depth < 3:
		return drawObject(t, depth+1)
	case kind == 1 && depth < 3:
		return []any{drawValue(t, depth+1), drawValue(t, depth+1)}[:rapid.IntRange(0, 2).Draw(t, "items")]
	case kind == 2:
		return rapid.SampledFrom([]any{nil, true, false, 0.0, -1.5, 1e30}).Draw(t, "word")
	}
	return awkwardText.Draw(t, "text")
}

func drawObject(t *rapid.T, depth int) map[string]any {
	object := map[string]any{}
	for range rapid.IntRange(0, 4).Draw(t, "fields") {
		object[awkwardText.Draw(t, "key")] = drawValue(t, depth)
	}
	return object
}

func skipsWhole(line []byte) bool {
	c := Over(line)
	for range c.Fields() {
		continue
	}
	return c.Whole()
}

func TestAnyObjectIsReadBackAndNoPartOfOneIsWhole(t *testing.T) {
	testkit.Property(t, func(draw *rapid.T) {
		object := drawObject(draw, 0)
		line, err := json.Marshal(object)
		if rapid.Bool().Draw(draw, "spaced") {
			line, err = json.MarshalIndent(object, "", " ")
		}
		testkit.Check(t, err)
		c := Over(line)
		testkit.Equal(t, any(object), rebuild(&c))
		testkit.Equal(t, []bool{true, true}, []bool{c.Whole(), skipsWhole(line)})
		testkit.Equal(t, false, skipsWhole(line[:rapid.IntRange(0, len(line)-1).Draw(draw, "torn at")]))
		testkit.Equal(t, false, skipsWhole(append(line, line...)))
	})
}

func TestAValueOfAnotherTypeReadsAsZero(t *testing.T) {
	c := Over([]byte(`[{"a":"]"}, "7", -3, 2e9, 12.0, [1], 5]`))
	var counts []int
	for range c.Items() {
		counts = append(counts, c.Count())
	}
	testkit.Equal(t, []int{0, 0, 0, 2e9, 12, 0, 5}, counts)
	testkit.Equal(t, true, c.Whole())
}

func TestEscapingGivesTheDecodedLength(t *testing.T) {
	for _, text := range []Text{Text(`plain`), Text(`a\n\\u\"`), Text(`\u00e9 é \ud83d\uDE00`)} {
		testkit.Equal(t, utf8.RuneCountInString(text.String()), utf8.RuneCount(text)-text.Escaping())
	}
}

func TestALongTextEndsAndDecodesAsInTheStandardLibrary(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		`\"`, `\\`, `\n`, `\/`, `\u00e9`, `\ud83d\ude00`, `\ude00`, `\ud83d`, "u", "é", " ", `a line of \"code\"\n\t`,
	})
	testkit.Property(t, func(draw *rapid.T) {
		quoted := `"` + strings.Join(rapid.SliceOfN(pieces, 10, 60).Draw(draw, "pieces"), "") + `"`
		var want string
		testkit.Check(t, json.Unmarshal([]byte(quoted), &want))
		c := Over([]byte(quoted + `, "and what follows the text"`))
		text := c.Text()
		testkit.Equal(t, []any{len(quoted), want}, []any{c.Offset(), text.String()})
		testkit.Equal(t, utf8.RuneCountInString(want), utf8.RuneCount(text)-text.Escaping())
	})
}

func TestOnlyAValueOfAnotherTypeThanNullIsMistyped(t *testing.T) {
	for own, read := range map[string]func(*Cursor){
		`"a"`: func(c *Cursor) { c.Text() }, `-1.5`: func(c *Cursor) { c.Number() }, `false`: func(c *Cursor) { c.Bool() },
		`{}`: func(c *Cursor) { c.Fields()(nil) }, `[]`: func(c *Cursor) { c.Items()(nil) },
	} {
		for _, value := range []string{`"a"`, `-1.5`, `false`, `{}`, `[]`, `null`} {
			c := Over([]byte(value))
			read(&c)
			testkit.Equal(t, value != own && value != "null", c.Mistyped())
		}
	}
}

func FuzzValidJSONIsWholeAndNothingPanics(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"b":"\\"}]}`, `{"a":"\`, `{"a"`, `[,]`, `{"a":}`, `"\u12"`, ``} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		c := Over(line)
		rebuild(&c)
		Text(line).Escaping()
		if json.Valid(line) && (!c.Whole() || !skipsWhole(line)) {
			t.Errorf("%q is valid", line)
		}
	})
}
