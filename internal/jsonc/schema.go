package jsonc

import "reflect"

type object = map[string]any

// Schema returns the JSON Schema of what Decode accepts for the type of
// defaults. A doc tag becomes the key's description.
func Schema(defaults any) map[string]any {
	return schemaOf(reflect.ValueOf(defaults), "")
}

func schemaOf(v reflect.Value, tag reflect.StructTag) object {
	t := v.Type()
	if named, ok := reflect.New(t).Interface().(Enum); ok {
		return object{"enum": named.Names()}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(reflect.Zero(t.Elem()), tag)
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.String:
		return object{"type": "string", "minLength": 1}
	case reflect.Slice:
		return object{"type": "array", "items": schemaOf(reflect.Zero(t.Elem()), tag)}
	case reflect.Array:
		return object{"type": "array", "items": schemaOf(reflect.Zero(t.Elem()), tag), "minItems": t.Len(), "maxItems": t.Len()}
	case reflect.Map:
		return object{
			"type":                 "object",
			"propertyNames":        schemaOf(reflect.Zero(t.Key()), ""),
			"additionalProperties": schemaOf(reflect.Zero(t.Elem()), tag),
		}
	case reflect.Struct:
		return structSchema(v)
	}
	schema := object{"type": "number"}
	if v.CanInt() {
		schema["type"] = "integer"
	}
	for name, keyword := range map[string]string{"min": "minimum", "max": "maximum", "above": "exclusiveMinimum"} {
		if bound, ok := boundOf(tag, name); ok {
			schema[keyword] = bound
		}
	}
	return schema
}

func structSchema(v reflect.Value) object {
	properties := object{}
	schema := object{"type": "object", "properties": properties, "additionalProperties": false}
	var required []string
	for _, field := range fieldsOf(v.Type()) {
		value := v.FieldByIndex(field.Index)
		property := schemaOf(value, field.Tag)
		switch field.Tag.Get("short") {
		case "bool":
			property = object{"anyOf": []any{property, object{"type": "boolean"}}}
		case "off":
			property = object{"anyOf": []any{property, object{"enum": []any{"off", true, false}}}}
		case "none":
			delete(property, "required") // a lower layer may have given those keys
			property = object{"anyOf": []any{property, object{"enum": []any{false, nil}}}}
		}
		if doc := field.Tag.Get("doc"); doc != "" {
			property["description"] = doc
		}
		if !value.IsZero() && value.Kind() != reflect.Struct {
			property["default"] = value.Interface()
		}
		if field.Tag.Get("required") != "" {
			required = append(required, keyOf(field))
		}
		properties[keyOf(field)] = property
	}
	if required != nil {
		schema["required"] = required
	}
	return schema
}
