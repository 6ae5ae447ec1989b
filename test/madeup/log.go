package madeup

import (
	"bytes"
	"encoding/json"
	"time"
)

// A Log is lines of JSON, with a clock.
type Log struct {
	bytes.Buffer
	Now time.Time
}

// Line adds a line just as it is given.
func (l *Log) Line(entry Object) {
	encoder := json.NewEncoder(l)
	encoder.SetEscapeHTML(false) // as the agents do
	if err := encoder.Encode(entry); err != nil {
		panic(err) // only a mistake in the caller's literal gets here
	}
}

func (l *Log) tick() (now time.Time) {
	now, l.Now = l.Now, l.Now.Add(2*time.Second)
	return now
}
