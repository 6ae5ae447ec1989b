package router

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"

	"pi-auto/internal/jsonc"
	"pi-auto/internal/testkit"
)

// This test writes the schema, under -update, so that the generator stays out of the binary.
func TestTheSchemaFollowsTheConfigType(t *testing.T) {
	defaults := configFile{Router: DefaultConfig(), Config: DefaultConfig()}
	reflector := jsonschema.Reflector{
		Anonymous: true, DoNotReference: true, RequiredFromJSONSchemaTags: true, Mapper: textSchema,
	}
	schema := reflector.Reflect(defaults)
	schema.Version, schema.Title = "http://json-schema.org/draft-07/schema#", "pi-auto model-router.json"
	addRules(schema, reflect.ValueOf(defaults), "")

	// A trip through maps sorts the keys, so moving a field does not change the file.
	text, err := json.Marshal(schema)
	testkit.Check(t, err)
	var sorted any
	testkit.Check(t, json.Unmarshal(text, &sorted))
	text, err = json.MarshalIndent(sorted, "", "  ")
	testkit.Check(t, err)
	testkit.Golden(t, "../model-router.schema.json", string(text)+"\n")
}

// textSchema describes a type that is written as a string. It leaves the others to the library.
func textSchema(t reflect.Type) *jsonschema.Schema {
	if named, ok := reflect.New(t).Interface().(jsonc.Enum); ok {
		schema := &jsonschema.Schema{}
		for _, name := range named.Names() {
			schema.Enum = append(schema.Enum, name)
		}
		return schema
	}
	if t.Kind() == reflect.String {
		return &jsonschema.Schema{Type: "string", MinLength: new(uint64(1))}
	}
	return nil
}

// addRules adds what the library cannot see: the defaults, and the tags that jsonc's Decode obeys.
func addRules(schema *jsonschema.Schema, value reflect.Value, tag reflect.StructTag) {
	switch t := value.Type(); t.Kind() {
	case reflect.Pointer:
		addRules(schema, reflect.Zero(t.Elem()), tag)
	case reflect.Slice, reflect.Array:
		addRules(schema.Items, reflect.Zero(t.Elem()), tag)
	case reflect.Map:
		schema.PropertyNames = textSchema(t.Key())
		addRules(schema.AdditionalProperties, reflect.Zero(t.Elem()), tag)
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			addField(schema, field, value.FieldByIndex(field.Index))
		}
	default:
		schema.Minimum, schema.Maximum = json.Number(tag.Get("min")), json.Number(tag.Get("max"))
		schema.ExclusiveMinimum = json.Number(tag.Get("above"))
	}
}

// shorthands holds what may stand for a whole object, by the value of the tag "short".
var shorthands = map[string]*jsonschema.Schema{
	"bool": {Type: "boolean"},
	"off":  {Enum: []any{"off", true, false}},
	"none": {Enum: []any{false, nil}},
}

func addField(parent *jsonschema.Schema, field reflect.StructField, value reflect.Value) {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	property, isSetting := parent.Properties.Get(key)
	if !isSetting {
		return
	}
	addRules(property, value, field.Tag)
	if short := field.Tag.Get("short"); short != "" && value.Kind() == reflect.Map {
		entry := property.AdditionalProperties
		property.AdditionalProperties = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{entry, shorthands[short]}}
	} else if short != "" {
		property.Required = nil // a lower layer may have given those keys
		property = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{property, shorthands[short]}}
		parent.Properties.Set(key, property)
	}
	property.Description = field.Tag.Get("doc")
	if !value.IsZero() && value.Kind() != reflect.Struct {
		property.Default = value.Interface()
	}
	if field.Tag.Get("required") != "" {
		parent.Required = append(parent.Required, key)
	}
}
