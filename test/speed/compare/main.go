//go:build unix

// Speed times whole commands beside their baselines. scripts/speed runs it.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pi-auto/pi/catalog"
)

func piAuto(args ...string) []string { return append([]string{".cache/bin/pi-auto"}, args...) }

// The arguments are folders of recorded logs, in the order of agents. Any may be empty.
func main() {
	only := flag.String("only", "", "run one `part`: start, pi, claude, codex, tune or shapes")
	flag.Parse()
	work, err := os.MkdirTemp("", "pi-auto-speed")
	must(err)
	defer os.RemoveAll(work)
	// Neither program may find the user's own settings or logs.
	os.Clearenv()
	must(os.Setenv("HOME", work))

	part := func(name string, run func(dir string)) {
		if *only == "" || *only == name {
			run(filepath.Join(work, name))
		}
	}
	part("start", startUp)
	for i, agent := range agents {
		part(agent.name, func(dir string) { agent.race(dir, flag.Arg(i)) })
	}
	part("tune", func(dir string) { tune(dir, flag.Arg(0)) })
	part("shapes", shapes)
}

func startUp(dir string) {
	must(os.MkdirAll(dir, 0o755))
	hundred := writePool(filepath.Join(dir, "hundred.json"), catalog.Models(catalog.IsMaker)[:100])
	all := writePool(filepath.Join(dir, "all.json"), catalog.Models(func(string) bool { return true }))
	for _, pool := range []string{hundred, all} {
		for _, words := range []string{
			"route hello", "route hello --explain", "subagent scout", "task fast", "status", "frontier",
			"cooldowns", "datasets",
		} {
			t := sideBySide(101, []string{".cache/bin/empty"}, piAuto(append(strings.Fields(words), "--models", pool)...))
			fmt.Printf("%-22s %-13s %v: %s an empty program\n", words, filepath.Base(pool), t[1], ratio(t[1], t[0]))
		}
	}
}

func tune(dir, recorded string) {
	if recorded == "" {
		writeSessions(dir, 54, 87, usualBytes)
	}
	sessions := cmp.Or(recorded, dir)
	t := sideBySide(5, piAuto("eval", sessions), piAuto("eval", sessions, "--tune"))
	fmt.Printf("eval --tune %v: %s one eval\n", t[1], ratio(t[1], t[0]))
}

// shapes runs each at a tenth of its size too, to show how time and memory grow.
func shapes(dir string) {
	evaluate := piAuto("eval", dir)
	for _, shape := range []struct {
		name    string
		write   func(tenths int)
		command []string
	}{
		{"eval, 20,000 tiny sessions", func(n int) { writeSessions(dir, 2_000*n, 2, 100) }, evaluate},
		{"eval, one session of 50,000 requests", func(n int) { writeSessions(dir, 1, 5_000*n, 500) }, evaluate},
		{
			"eval --tune, 47,000 requests",
			func(n int) { writeSessions(dir, 54*n, 87, usualBytes) },
			piAuto("eval", dir, "--tune"),
		},
		{
			"route --session, 100 MB",
			func(n int) { writeSessions(dir, 1, 1_330*n, usualBytes) },
			piAuto("route", "--session", filepath.Join(dir, "project", "0.jsonl")),
		},
		{"eval, 50,000 model names", func(n int) { writeSession(dir, 5_000*n, onANewModel) }, evaluate},
		{"eval, 50,000 compactions", func(n int) { writeSession(dir, 5_000*n, compactNothing) }, evaluate},
		{"eval, 50,000 context edits", func(n int) { writeSession(dir, 5_000*n, hidePrompt) }, evaluate},
	} {
		fmt.Print(shape.name)
		for _, tenths := range []int{1, 10} {
			shape.write(tenths)
			t := sideBySide(3, shape.command)[0]
			fmt.Printf(" | %.0f MB read in %v", megabytesIn(dir), t)
			must(os.RemoveAll(dir))
		}
		fmt.Println()
	}
}
