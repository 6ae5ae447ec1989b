package jsonc

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/tailscale/hujson"
)

// Set gives key the value in target, an object of the document. Comments and
// layout around it stay, and so do those of the keys inside it that remain.
func (d *Document) Set(target *hujson.Value, key string, value any) error {
	object, ok := target.Value.(*hujson.Object)
	if !ok {
		return errors.New("only an object has keys")
	}
	compact, err := json.Marshal(value)
	if err != nil {
		return err
	}
	fresh, err := hujson.Parse(compact)
	if err != nil {
		return err
	}
	space(&fresh)
	d.put(object, key, fresh)
	return nil
}

// Bytes returns the document's text with its edits.
func (d *Document) Bytes() []byte { return d.Root.Pack() }

func (d *Document) put(object *hujson.Object, key string, fresh hujson.Value) {
	if old := Member(&hujson.Value{Value: object}, key); old != nil {
		d.replace(old, fresh)
		return
	}
	lineEnd := "\n"
	if bytes.Contains(d.text, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	// A comment after the last member stays on that member's line.
	closing := bytes.LastIndexByte(object.AfterExtra, '\n')
	before := hujson.Extra(" ")
	if closing >= 0 {
		indent := append(bytes.Clone(leadingSpace(object.AfterExtra[closing+1:])), "  "...)
		if n := len(object.Members); n > 0 {
			if last := object.Members[n-1].Name.BeforeExtra; bytes.ContainsRune(last, '\n') {
				indent = leadingSpace(last[bytes.LastIndexByte(last, '\n')+1:])
			}
		}
		before = append(bytes.Clone(object.AfterExtra[:closing+1]), indent...)
		object.AfterExtra = append([]byte(lineEnd), object.AfterExtra[closing+1:]...)
	}
	fresh.BeforeExtra = hujson.Extra(" ")
	object.Members = append(object.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: before, Value: hujson.String(key)},
		Value: fresh,
	})
}

// replace edits an object member by member, and moves the comments of anything
// that goes to the place before it.
func (d *Document) replace(old *hujson.Value, fresh hujson.Value) {
	oldObject, wasObject := old.Value.(*hujson.Object)
	freshObject, isObject := fresh.Value.(*hujson.Object)
	fits := wasObject && isObject
	for i := 0; fits && i < len(oldObject.Members); i++ {
		fits = Member(&fresh, Key(&oldObject.Members[i])) != nil
	}
	if fits {
		for i := range freshObject.Members {
			d.put(oldObject, Key(&freshObject.Members[i]), freshObject.Members[i].Value)
		}
		return
	}
	old.BeforeExtra = append(bytes.Clone(old.BeforeExtra), commentsIn(old.Value)...)
	old.Value = fresh.Value
}

func commentsIn(value hujson.ValueTrimmed) (comments []byte) {
	keep := func(extra hujson.Extra) {
		if !extra.IsStandard() {
			comments = append(comments, extra...)
		}
	}
	for inner := range (&hujson.Value{Value: value}).All() {
		keep(inner.BeforeExtra)
		keep(inner.AfterExtra)
		switch composite := inner.Value.(type) {
		case *hujson.Object:
			keep(composite.AfterExtra)
		case *hujson.Array:
			keep(composite.AfterExtra)
		}
	}
	return comments
}

// space puts a space after each comma and colon.
func space(v *hujson.Value) {
	for inner := range v.All() {
		switch composite := inner.Value.(type) {
		case *hujson.Object:
			for i := range composite.Members {
				composite.Members[i].Name.BeforeExtra = hujson.Extra(" ")
				composite.Members[i].Value.BeforeExtra = hujson.Extra(" ")
				composite.AfterExtra = hujson.Extra(" ")
			}
		case *hujson.Array:
			for i := 1; i < len(composite.Elements); i++ {
				composite.Elements[i].BeforeExtra = hujson.Extra(" ")
			}
		}
	}
}

func leadingSpace(line []byte) []byte {
	return line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
}
