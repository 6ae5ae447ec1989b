// Package madeup invents sessions and models for tests, benchmarks and examples.
//
// Pool is four models that no benchmark lists, and Config puts one in each mode. A Session writes a log in
// Pi's format, entry by entry. Claude and Codex do the same for those agents.
package madeup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"pi-auto/costs"
	"pi-auto/model"
)

// Object is a JSON object.
type Object = map[string]any

// Morning is when a session starts unless told otherwise.
var Morning = time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)

// A Session is the text of a session file in Pi's format, version 3.
type Session struct {
	bytes.Buffer
	Now   time.Time
	Model model.Model
	// Context is the prompt tokens of the next request, and Growth what each request adds.
	Context, Growth int
	// ToolOutput is the text of every tool result.
	ToolOutput string
	// Leaf is the id of the entry that the next one follows.
	Leaf string

	name            string
	entries, cached int
}

// NewSession starts a session whose entry ids begin with name.
func NewSession(name string, start time.Time, m model.Model) *Session {
	s := &Session{Now: start, Model: m, Context: 4_000, Growth: 1_000, ToolOutput: "made up", name: name}
	s.line(Object{"type": "session", "version": 3, "id": name, "timestamp": start, "cwd": "/made/up"})
	return s
}

func (s *Session) line(entry Object) {
	if err := json.NewEncoder(s).Encode(entry); err != nil {
		panic(err) // only a mistake in the caller's literal gets here
	}
}

// Entry adds an entry after the leaf.
func (s *Session) Entry(kind string, entry Object) *Session {
	s.entries++
	entry["type"], entry["id"], entry["parentId"], entry["timestamp"] = kind, fmt.Sprintf(
		"%s-%d",
		s.name,
		s.entries,
	), nil, s.Now
	if s.Leaf != "" {
		entry["parentId"] = s.Leaf
	}
	s.line(entry)
	s.Leaf, s.Now = entry["id"].(string), s.Now.Add(2*time.Second)
	return s
}

// Say adds a message of plain text.
func (s *Session) Say(role, text string) *Session {
	return s.Entry("message", Object{"message": Object{"role": role, "content": []Object{{"type": "text", "text": text}}}})
}

func (s *Session) usage(u costs.Usage) Object {
	usage := Object{
		"input":      u.Input,
		"output":     u.Output,
		"cacheRead":  u.CacheRead,
		"cacheWrite": u.CacheWrite,
		"cost":       Object{"total": s.Model.Cost.Request(u)},
	}
	if u.LongWrite > 0 {
		usage["cacheWrite1h"] = u.LongWrite
	}
	return usage
}

// Reply adds an answer, billed at the model's prices.
func (s *Session) Reply(u costs.Usage) *Session {
	message := Object{"role": "assistant", "provider": s.Model.Provider, "model": s.Model.ID, "usage": s.usage(u)}
	return s.Entry("message", Object{"message": message})
}

// Refresh adds a refresh of a cache of that many tokens.
func (s *Session) Refresh(tokens int) *Session {
	usage := s.usage(costs.Usage{CacheRead: tokens, Output: 1})
	entry := Object{"kind": "cache_warm", "provider": s.Model.Provider, "model": s.Model.ID, "usage": usage}
	return s.Entry("usage", entry)
}

// At sets the clock to some time after Morning.
func (s *Session) At(elapsed time.Duration) *Session {
	s.Now = Morning.Add(elapsed)
	return s
}

// Turn adds a prompt and the requests that follow it. Each finds the one before cached.
func (s *Session) Turn(prompt string, requests int) *Session {
	s.Say("user", prompt)
	for i := range requests {
		if i > 0 {
			s.Say("toolResult", s.ToolOutput)
		}
		s.Reply(costs.Cached(s.Context, min(s.cached, s.Context), 400))
		s.cached, s.Context = s.Context, s.Context+s.Growth
	}
	return s
}

// Work adds turns of random size, most of them short, until there have been
// that many requests. It compacts as Pi would in a window of 200,000 tokens.
func (s *Session) Work(random *rand.Rand, requests int) *Session {
	for requests > 0 {
		length := min(requests, []int{1, 1, 1, 2, 2, 3, 4, 6, 9, 14, 25, 45}[random.IntN(12)])
		if s.Context+length*s.Growth > 180_000 {
			s.Entry("compaction", Object{"summary": "A made-up summary."})
			s.Context, s.cached = 20_000, 0
		}
		s.Turn(strings.Repeat("A made-up prompt. ", 1<<random.IntN(7)), length)
		s.Now, requests = s.Now.Add(time.Duration(random.IntN(200))*time.Second), requests-length
	}
	return s
}
