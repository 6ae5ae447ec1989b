//go:build unix

// Speed times whole commands beside their baselines. scripts/speed runs it.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pi-auto/pi/catalog"
)

func piAuto(args ...string) []string { return append([]string{".cache/bin/pi-auto"}, args...) }

func main() {
	work, err := os.MkdirTemp("", "pi-auto-speed")
	must(err)
	defer os.RemoveAll(work)
	must(os.Setenv("PI_CODING_AGENT_DIR", filepath.Join(work, "agent")))

	startUp(work)
	sessions := os.Args[1]
	if sessions == "" {
		sessions = writeSessions(filepath.Join(work, "usual"), 54, 87, usualBytes)
	}
	replay(sessions)
	shapes(filepath.Join(work, "shape"))
}

func startUp(work string) {
	hundred := writePool(filepath.Join(work, "hundred.json"), catalog.Models(catalog.IsMaker)[:100])
	all := writePool(filepath.Join(work, "all.json"), catalog.Models(func(string) bool { return true }))
	for _, pool := range []string{hundred, all} {
		for _, words := range []string{
			"route hello", "route hello --explain", "subagent scout", "task fast", "status", "frontier",
			"cooldowns", "datasets",
		} {
			t := sideBySide(201, []string{".cache/bin/empty"}, piAuto(append(strings.Fields(words), "--models", pool)...))
			fmt.Printf(
				"%-22s %-13s %8v  %.2fx an empty program (%v)\n",
				words,
				filepath.Base(pool),
				t[1],
				ratio(t[1], t[0]),
				t[0],
			)
		}
	}
}

func replay(sessions string) {
	ccusage := []string{".cache/ccusage/node_modules/.bin/ccusage-pi", "daily", "--json", "--piPath", sessions}
	t := sideBySide(11, piAuto("eval", sessions), ccusage, piAuto("eval", sessions, "--tune"))
	size := megabytesIn(sessions)
	fmt.Printf(
		"eval of %.0f MB: %v, %.0f MB/s, %.1fx @ccusage/pi (%v)\n",
		size,
		t[0],
		size/t[0].Seconds(),
		ratio(t[1], t[0]),
		t[1],
	)
	fmt.Printf("eval --tune: %v, %.1fx one eval\n", t[2], ratio(t[2], t[0]))
}

// shapes runs each at a tenth of its size too, to show how time and memory grow.
func shapes(dir string) {
	evaluate := piAuto("eval", dir)
	for _, shape := range []struct {
		name    string
		write   func(tenths int)
		command []string
	}{
		{"eval, 1 GB", func(n int) { writeSessions(dir, 133*n, 100, usualBytes) }, evaluate},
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
			fmt.Printf(" | %.0f MB read in %v with %d MB", megabytesIn(dir), t, t.megabytes)
			must(os.RemoveAll(dir))
		}
		fmt.Println()
	}
}
