// Pi-auto routes the Pi coding agent's turns, subagents and background tasks
// between models, and replays recorded sessions to show whether that pays.
package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"pi-auto/cmd/pi-auto/internal/cli"
)

func main() {
	putOffFirstCollection()
	os.Exit(cli.Run(cli.Options{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Getenv: os.Getenv, Getwd: os.Getwd, Executable: os.Executable, Now: time.Now,
	}))
}

// putOffFirstCollection lets the heap reach 32 MB, not 4, before it is first collected. Most commands end sooner.
func putOffFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(800)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
