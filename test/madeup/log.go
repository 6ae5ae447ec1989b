package madeup

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"maps"
	"slices"
	"time"
)

// A Log is lines of JSON, with a clock.
type Log struct {
	bytes.Buffer
	Now time.Time
}

// Line adds a line with just what is given.
func (l *Log) Line(entry Object) {
	if err := json.MarshalWrite(l, entry, json.WithMarshalers(json.MarshalToFunc(typeFirst))); err != nil {
		panic(err) // only a mistake in the caller's literal gets here
	}
	l.WriteByte('\n')
}

// typeFirst writes an object's type before its other keys, as the agents mostly do.
func typeFirst(out *jsontext.Encoder, object Object) error {
	keys := slices.Sorted(maps.Keys(object))
	if at := slices.Index(keys, "type"); at > 0 {
		keys = slices.Insert(slices.Delete(keys, at, at+1), 0, "type")
	}
	err := out.WriteToken(jsontext.BeginObject)
	for _, key := range keys {
		err = errors.Join(err, out.WriteToken(jsontext.String(key)), json.MarshalEncode(out, object[key]))
	}
	return errors.Join(err, out.WriteToken(jsontext.EndObject))
}

func (l *Log) tick() (now time.Time) {
	now, l.Now = l.Now, l.Now.Add(2*time.Second)
	return now
}
