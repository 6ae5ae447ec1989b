package jsonc

import (
	"encoding"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"pi-auto/internal/suggest"
)

// An Enum is a type written as one of a few names.
type Enum interface {
	encoding.TextUnmarshaler
	Names() []string
}

// Decode lays v over what into already holds, key by key; a list replaces a
// list. Anything unknown, mistyped or out of range is an error. Struct tags
// state the rules, and the schema for editors is made from the same ones:
//
//	min, max, above   bounds of a number, or of each number in a list
//	required          the key must be present, here or in a lower layer
//	short:"bool"      true or false stands for {"enabled": ...}; on a map, for each of its values
//	short:"off"       as "bool", and "off" stands for false
//	short:"none"      false or null undoes what a lower layer set
func (d *Document) Decode(v *hujson.Value, path string, into any) error {
	return d.decode(v, path, reflect.ValueOf(into).Elem(), "")
}

func (d *Document) decode(v *hujson.Value, path string, into reflect.Value, tag reflect.StructTag) error {
	short := tag.Get("short")
	if kind := v.Value.Kind(); short == "none" && (kind == 'f' || kind == 'n') {
		into.SetZero()
		return nil
	}
	if into.Kind() == reflect.Pointer {
		// A copy, so that the layer underneath is not changed through the pointer.
		fresh := reflect.New(into.Type().Elem())
		if !into.IsNil() {
			fresh.Elem().Set(into.Elem())
		}
		into.Set(fresh)
		into = fresh.Elem()
	}
	switch value := v.Value.(type) {
	case *hujson.Object:
		if into.Kind() == reflect.Struct || into.Kind() == reflect.Map {
			return d.decodeObject(v, value, path, into, tag)
		}
	case *hujson.Array:
		if into.Kind() == reflect.Slice || into.Kind() == reflect.Array && into.Len() == len(value.Elements) {
			return d.decodeList(value.Elements, path, into, tag)
		}
	case hujson.Literal:
		isBool := value.Kind() == 't' || value.Kind() == 'f'
		isOff := short == "off" && value.String() == "off"
		if into.Kind() == reflect.Struct && (isOff || isBool && (short == "bool" || short == "off")) {
			return d.decode(&hujson.Value{Value: hujson.Bool(value.Bool())}, path, into.FieldByName("Enabled"), "")
		}
		return d.decodeLiteral(v, value, path, into, tag)
	}
	return d.wrongType(v, path, into.Type())
}

func (d *Document) decodeLiteral(
	v *hujson.Value,
	literal hujson.Literal,
	path string,
	into reflect.Value,
	tag reflect.StructTag,
) error {
	named, isText := into.Addr().Interface().(encoding.TextUnmarshaler)
	switch kind := literal.Kind(); {
	case kind == '"' && (isText || into.Kind() == reflect.String):
		text := literal.String()
		if strings.TrimSpace(text) == "" {
			return d.Errorf(v, "%smust not be empty", prefix(path))
		}
		if !isText {
			into.SetString(text)
		} else if err := named.UnmarshalText([]byte(text)); err != nil {
			return d.Errorf(v, "%s%w", prefix(path), err)
		}
	case (kind == 't' || kind == 'f') && into.Kind() == reflect.Bool:
		into.SetBool(literal.Bool())
	case kind == '0' && (into.CanFloat() || into.CanInt() && literal.Float() == math.Trunc(literal.Float())):
		number := literal.Float()
		if broken := brokenBound(number, tag); broken != "" {
			return d.Errorf(v, "%smust be %s, not %.40s", prefix(path), broken, []byte(literal))
		}
		into.Set(reflect.ValueOf(number).Convert(into.Type()))
	default:
		return d.wrongType(v, path, into.Type())
	}
	return nil
}

func (d *Document) decodeList(elements []hujson.Value, path string, into reflect.Value, tag reflect.StructTag) error {
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(elements), len(elements)))
	}
	for i := range elements {
		if err := d.decode(&elements[i], path+"["+strconv.Itoa(i)+"]", into.Index(i), tag); err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) decodeObject(
	v *hujson.Value,
	object *hujson.Object,
	path string,
	into reflect.Value,
	tag reflect.StructTag,
) error {
	// A lower layer that set this object has given its required keys.
	inherited := !into.IsZero()
	decodeMember := d.decodeField
	if into.Kind() == reflect.Map {
		merged := reflect.MakeMap(into.Type())
		for key, value := range into.Seq2() {
			merged.SetMapIndex(key, value)
		}
		into.Set(merged)
		decodeMember = func(member *hujson.ObjectMember, path string, into reflect.Value) error {
			return d.decodeEntry(member, path, into, tag)
		}
	}
	seen := make(map[string]bool, len(object.Members))
	for i := range object.Members {
		member := &object.Members[i]
		if seen[Key(member)] {
			return d.Errorf(&member.Name, "%skey %q is given twice", prefix(path), Key(member))
		}
		seen[Key(member)] = true
		if err := decodeMember(member, path, into); err != nil {
			return err
		}
	}
	for _, field := range fieldsOf(into.Type()) {
		if field.Tag.Get("required") != "" && !inherited && !seen[keyOf(field)] {
			return d.Errorf(v, "%skey %q is missing", prefix(path), keyOf(field))
		}
	}
	return nil
}

func (d *Document) decodeField(member *hujson.ObjectMember, path string, into reflect.Value) error {
	for _, field := range fieldsOf(into.Type()) {
		if keyOf(field) == Key(member) {
			return d.decode(&member.Value, join(path, Key(member)), into.FieldByIndex(field.Index), field.Tag)
		}
	}
	return d.Errorf(&member.Name, "%s%w", prefix(path), suggest.Unknown("key", Key(member), Keys(into.Interface())))
}

func (d *Document) decodeEntry(
	member *hujson.ObjectMember,
	path string,
	into reflect.Value,
	tag reflect.StructTag,
) error {
	key := reflect.New(into.Type().Key()).Elem()
	if err := d.decode(&member.Name, path, key, ""); err != nil {
		return err
	}
	value := reflect.New(into.Type().Elem()).Elem()
	if old := into.MapIndex(key); old.IsValid() {
		value.Set(old)
	}
	if err := d.decode(&member.Value, join(path, Key(member)), value, tag); err != nil {
		return err
	}
	into.SetMapIndex(key, value)
	return nil
}

func (d *Document) wrongType(v *hujson.Value, path string, want reflect.Type) error {
	found := map[hujson.Kind]string{'{': "an object", '[': "this list"}[v.Value.Kind()]
	if literal, ok := v.Value.(hujson.Literal); ok {
		found = string(literal)
	}
	return d.Errorf(v, "%sexpected %s, not %.60s", prefix(path), describe(want), found)
}

// No setting needs more, and below it sums stay finite and fit an int.
const largestNumber = 1e9

func brokenBound(number float64, tag reflect.StructTag) string {
	if bound, ok := boundOf(tag, "min"); ok && number < bound {
		return "at least " + tag.Get("min")
	}
	if bound, ok := boundOf(tag, "above"); ok && number <= bound {
		return "above " + tag.Get("above")
	}
	if bound, ok := boundOf(tag, "max"); ok && number > bound {
		return "at most " + tag.Get("max")
	}
	if math.Abs(number) > largestNumber {
		return "at most 1e9"
	}
	return ""
}

func boundOf(tag reflect.StructTag, name string) (float64, bool) {
	bound, err := strconv.ParseFloat(tag.Get(name), 64)
	return bound, err == nil
}

// Keys lists the keys that Decode accepts for a struct.
func Keys(of any) (keys []string) {
	for _, field := range fieldsOf(reflect.TypeOf(of)) {
		keys = append(keys, keyOf(field))
	}
	return keys
}

func fieldsOf(t reflect.Type) []reflect.StructField {
	if t.Kind() != reflect.Struct {
		return nil
	}
	return slices.DeleteFunc(reflect.VisibleFields(t), func(field reflect.StructField) bool {
		return keyOf(field) == "" || keyOf(field) == "-"
	})
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

func describe(t reflect.Type) string {
	if named, ok := reflect.New(t).Interface().(Enum); ok {
		return "one of " + strings.Join(named.Names(), ", ")
	}
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	case reflect.Array:
		return "a list of " + strconv.Itoa(t.Len())
	case reflect.Struct, reflect.Map:
		return "an object"
	}
	return "a whole number"
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

func prefix(path string) string {
	if path == "" {
		return ""
	}
	return path + ": "
}
