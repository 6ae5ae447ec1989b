//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// ccusage is the native program. Its usual launcher would add the start of Node to its time.
var ccusage = fmt.Sprintf(
	".cache/ccusage/node_modules/@ccusage/ccusage-%s-%s/bin/ccusage",
	runtime.GOOS, strings.Replace(runtime.GOARCH, "amd64", "x64", 1),
)

// An agent is one whose logs both programs read.
type agent struct {
	name string
	// ccusage looks for logs in that folder of the home that the variable names.
	variable, folder string
	write            func(dir string, sessions, requests, bytesPerRequest int)
}

var agents = []agent{
	{"pi", "PI_AGENT_DIR", "sessions", writeSessions},
	{"claude", "CLAUDE_CONFIG_DIR", "projects", writeClaude},
	{"codex", "CODEX_HOME", "sessions", writeCodex},
}

// race times spend and eval beside ccusage: on the recorded logs if there are any, then on small and large ones.
func (a agent) race(home, recorded string) {
	must(os.Setenv(a.variable, home))
	dir := filepath.Join(home, a.folder)
	run := func(label string, rounds int) {
		peer, spend := []string{ccusage, a.name, "daily", "--json", "--offline"}, piAuto("spend", dir, "--json")
		// On real logs the two can differ a little in what they take for a copy.
		if ours, theirs := tokensOf(spend), tokensOf(peer); 100*min(ours, theirs) < 99*max(ours, theirs) {
			log.Fatalf("%s, %s: spend counts %d tokens and ccusage %d, so they did not do the same work",
				a.name, label, ours, theirs)
		}
		t := sideBySide(rounds, peer, spend, piAuto("eval", dir, "--json"))
		fmt.Printf("%s, %s, %.0f MB: ccusage %v\n", a.name, label, megabytesIn(dir), t[0])
		fmt.Printf("  spend %v: %s the speed\n  eval  %v: %s\n", t[1], ratio(t[0], t[1]), t[2], ratio(t[0], t[2]))
		must(os.RemoveAll(home))
	}
	if recorded != "" {
		must(os.CopyFS(dir, os.DirFS(recorded)))
		run("recorded", 21)
	}
	a.write(dir, 54, 87, usualBytes)
	run("made up", 21)
	a.write(dir, 1_330, 100, usualBytes)
	run("made up", 3)
}

// tokensOf runs either program, and adds up the tokens in its totals.
func tokensOf(words []string) int {
	output, err := exec.Command(words[0], words[1:]...).Output()
	must(err)
	var report struct {
		Totals struct{ TotalTokens, Input, Output, CacheRead, CacheWrite int }
	}
	must(json.Unmarshal(output, &report))
	t := report.Totals
	return cmp.Or(t.TotalTokens, t.Input+t.Output+t.CacheRead+t.CacheWrite)
}
