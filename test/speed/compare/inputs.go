//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pi-auto/costs"
	"pi-auto/model"
	"pi-auto/test/madeup"
)

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func writePool(path string, models []model.Model) string {
	text, err := json.Marshal(models)
	must(err)
	must(os.WriteFile(path, text, 0o644))
	return path
}

// Source code, with its tabs, quotes and line ends, is slower to parse than prose.
const codeLine = "\tif err := step(context, \"made up\"); err != nil {\n"

// Recorded sessions have about this many bytes for each request.
const usualBytes = 7_000

// writeLogs makes a folder of logs, an hour apart. Each has a name of its own, so that none is taken for a copy.
func writeLogs(dir string, count int, write func(file io.Writer, name string, start time.Time, random *rand.Rand)) {
	must(os.MkdirAll(filepath.Join(dir, "project"), 0o755))
	random := rand.New(rand.NewPCG(1, 1))
	for i := range count {
		file, err := os.Create(filepath.Join(dir, "project", fmt.Sprint(i, ".jsonl")))
		must(err)
		write(file, fmt.Sprint("s", i), madeup.Morning.Add(time.Duration(i)*time.Hour), random)
		must(file.Close())
	}
}

func code(bytes int) string { return strings.Repeat(codeLine, bytes/len(codeLine)) }

// writeSessions makes a folder of Pi's sessions.
func writeSessions(dir string, sessions, requests, bytesPerRequest int) {
	writeLogs(dir, sessions, func(file io.Writer, name string, start time.Time, random *rand.Rand) {
		s := madeup.NewSession(name, start, madeup.Model("openai", "gpt-5.5", 5, 30, 0))
		s.ToolOutput = code(bytesPerRequest)
		// In parts, because a child's peak memory starts from this process's.
		for left := requests; left > 0; left -= 200 {
			_, err := s.Work(random, min(left, 200)).WriteTo(file)
			must(err)
		}
	})
}

// work plays turns of ten requests on average, in a context that grows.
func work(random *rand.Rand, requests int, prompt func(string), request func(number int, u costs.Usage)) {
	for i, context := 0, 4_000; i < requests; i++ {
		if i == 0 || random.IntN(10) == 0 {
			prompt(strings.Repeat("A made-up prompt. ", 1<<random.IntN(7)))
		}
		request(i, costs.Usage{Input: 1_000, CacheRead: context, Output: 1 + random.IntN(800)})
		context += 1_000
	}
}

func writeClaude(dir string, sessions, requests, bytesPerRequest int) {
	output := code(bytesPerRequest)
	writeLogs(dir, sessions, func(file io.Writer, name string, start time.Time, random *rand.Rand) {
		c := madeup.NewClaude(name, start)
		work(random, requests, func(text string) { c.Say(text) }, func(number int, u costs.Usage) {
			id := fmt.Sprint(name, "-", number)
			c.Reply(id, u, madeup.Object{"type": "tool_use", "id": id, "name": "Read"})
			c.Say([]madeup.Object{{"type": "tool_result", "tool_use_id": id, "content": output}})
		})
		_, err := c.WriteTo(file)
		must(err)
	})
}

func writeCodex(dir string, sessions, requests, bytesPerRequest int) {
	output := code(bytesPerRequest)
	writeLogs(dir, sessions, func(file io.Writer, name string, start time.Time, random *rand.Rand) {
		c := madeup.NewCodex(name, start, nil)
		work(random, requests, func(text string) { c.Say(text) }, func(_ int, u costs.Usage) {
			c.Call("shell", output).Count(u)
		})
		_, err := c.WriteTo(file)
		must(err)
	})
}

// writeSession makes one session of short turns, each followed by something awkward.
func writeSession(dir string, turns int, after func(s *madeup.Session, firstPrompt, prompt string)) {
	must(os.MkdirAll(dir, 0o755))
	file, err := os.Create(filepath.Join(dir, "0.jsonl"))
	must(err)
	s := madeup.NewSession("s", madeup.Morning, madeup.Model("openai", "gpt-5.5", 5, 30, 0))
	first := s.Say("user", "start").Leaf
	for range turns {
		prompt := s.Say("user", "go on").Leaf
		after(s.Reply(costs.Usage{Input: 1_000, Output: 10}), first, prompt)
		_, err = s.WriteTo(file)
		must(err)
	}
	must(file.Close())
}

func onANewModel(s *madeup.Session, _, prompt string) { s.Model.ID = prompt }

func compactNothing(s *madeup.Session, firstPrompt, _ string) {
	s.Entry("compaction", madeup.Object{"summary": "All is kept.", "firstKeptEntryId": firstPrompt})
}

func hidePrompt(s *madeup.Session, _, prompt string) {
	s.Entry("context_edit", madeup.Object{"targetId": prompt, "replacement": nil})
}

func megabytesIn(dir string) (megabytes float64) {
	must(filepath.Walk(dir, func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			megabytes += float64(info.Size()) / 1e6
		}
		return err
	}))
	return megabytes
}
