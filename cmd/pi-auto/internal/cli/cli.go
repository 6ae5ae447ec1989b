// Package cli is the command line.
package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/hosts/pi/extension"
)

// Options are the process's surroundings.
type Options struct {
	Args              []string
	Stdin             io.Reader
	Stdout, Stderr    io.Writer
	Getenv            func(string) string
	Getwd, Executable func() (string, error)
	Now               func() time.Time
}

// A usageError is a command line that makes no sense.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs one command. It returns 0 on success, 1 on failure and 2 on wrong usage.
func Run(options Options) int {
	a := &app{Options: options}
	root := &cobra.Command{
		Use:   "pi-auto",
		Short: "Pick a model and effort for each piece of Pi's work, and show what that saves",
		Example: `  pi-auto route "fix the failing test"
  pi-auto eval
  pi-auto install`,
		Version:       extension.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.addCommonFlags(root)
	root.AddCommand(
		a.routeCommand(), a.frontierCommand(), a.statusCommand(), a.evalCommand(), a.spendCommand(),
		a.cooldownsCommand(), a.subagentCommand(), a.taskCommand(), a.datasetsCommand(),
		a.installCommand(), a.uninstallCommand(), a.serveCommand(),
	)
	root.SetArgs(append([]string{}, options.Args...))
	root.SetIn(options.Stdin)
	root.SetOut(options.Stdout)
	root.SetErr(options.Stderr)

	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if _, misused := errors.AsType[usageError](err); misused || !a.started {
		// Cobra's own messages have several lines.
		for line := range strings.Lines("pi-auto: " + err.Error()) {
			a.say(strings.TrimSpace(line))
		}
		a.say(fmt.Sprintf("Run `%s --help` for usage.", command.CommandPath()))
		return 2
	}
	a.say("pi-auto: " + err.Error())
	return 1
}

// say writes a line to stderr, where a failure has nowhere left to be reported.
func (a *app) say(line string) { _, _ = fmt.Fprintln(a.Stderr, render.Clean(line)) }

func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		a.say("warning: " + warning)
	}
}
