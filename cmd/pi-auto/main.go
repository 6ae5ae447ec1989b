// Pi-auto routes the Pi coding agent's turns, subagents and background tasks
// between models, and replays recorded sessions to show whether that pays.
package main

import (
	"os"
	"time"

	"pi-auto/cmd/pi-auto/internal/cli"
)

func main() {
	os.Exit(cli.Run(cli.Options{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Getenv: os.Getenv, Getwd: os.Getwd, Executable: os.Executable, Now: time.Now,
	}))
}
