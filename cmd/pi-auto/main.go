// Pi-auto picks a model and effort for each piece of work that the Pi coding
// agent does, and shows on recorded sessions what that costs and buys.
package main

import (
	"os"
	"time"

	"pi-auto/internal/cli"
)

func main() {
	os.Exit(cli.Run(cli.Options{
		Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		Getenv: os.Getenv, Getwd: os.Getwd, Executable: os.Executable, Now: time.Now,
	}))
}
