//go:build unix

package main

import (
	"encoding/json"
	"fmt"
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

// writeSessions makes a folder of sessions, laid out as Pi's own.
func writeSessions(dir string, sessions, requests, bytesPerRequest int) string {
	must(os.MkdirAll(filepath.Join(dir, "project"), 0o755))
	random := rand.New(rand.NewPCG(1, 1))
	for i := range sessions {
		s := madeup.NewSession(
			fmt.Sprint("s", i),
			madeup.Morning.Add(time.Duration(i)*time.Hour),
			madeup.Model("openai", "gpt-5.5", 5, 30, 0),
		)
		s.ToolOutput = strings.Repeat(codeLine, bytesPerRequest/len(codeLine))
		file, err := os.Create(filepath.Join(dir, "project", fmt.Sprint(i, ".jsonl")))
		must(err)
		// In parts, because a child's peak memory starts from this process's.
		for left := requests; left > 0; left -= 200 {
			_, err = s.Work(random, min(left, 200)).WriteTo(file)
			must(err)
		}
		must(file.Close())
	}
	return dir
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
