package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/router/task"
)

// saving completes a command that changes the file that path returns.
func (a *app) saving(
	command *cobra.Command, path func(task.Store) string, save func(args []string, terms task.Terms) error,
) *cobra.Command {
	var terms task.Terms
	const usage = "save even if that drops invalid settings or replaces a preset"
	command.Flags().BoolVarP(&terms.Confirmed, "yes", "y", false, usage)
	command.RunE = a.action(func(_ *cobra.Command, args []string) error {
		err := save(args, terms)
		if _, unconfirmed := errors.AsType[*task.ConfirmError](err); unconfirmed {
			return fmt.Errorf("nothing was saved; add --yes to confirm: %w", err)
		}
		if err != nil {
			return err
		}
		saved := path(a.Tasks())
		return a.printLine(map[string]string{"saved": saved}, "Saved %s", saved)
	})
	return command
}

func (a *app) taskSetCommand() *cobra.Command {
	return a.saving(&cobra.Command{
		Use:     "set PROFILE PRIMARY [FALLBACK]",
		Short:   "Set a profile's routes, each as provider/id:level",
		Example: "  pi-auto task set fast openai/gpt-6-luna:low anthropic/claude-haiku-5-5:low",
		Args:    cobra.RangeArgs(2, 3),
	}, task.Store.ConfigPath, func(args []string, terms task.Terms) error {
		profile, err := profileNamed(args[0])
		if err != nil {
			return err
		}
		var routes task.Routes
		if routes.Primary, err = task.ParseRoute(args[1]); err == nil && len(args) == 3 {
			routes.Fallback = &task.Route{}
			*routes.Fallback, err = task.ParseRoute(args[2])
		}
		if err != nil {
			return usageError{err}
		}
		return a.Tasks().SetProfile(profile, routes, terms)
	})
}

func (a *app) taskAssignCommand() *cobra.Command {
	return a.saving(&cobra.Command{
		Use:     "assign PACKAGE/TASK PROFILE",
		Short:   `Assign a task to a profile, or with "default" to the one that it declares`,
		Example: "  pi-auto task assign notes/summarize frontier",
		Args:    cobra.ExactArgs(2),
	}, task.Store.ConfigPath, func(args []string, terms task.Terms) error {
		if args[1] == "default" {
			return a.Tasks().Assign(args[0], nil, terms)
		}
		profile, err := profileNamed(args[1])
		if err != nil {
			return err
		}
		return a.Tasks().Assign(args[0], &profile, terms)
	})
}

func (a *app) presetCommand() *cobra.Command {
	list := a.action(func(*cobra.Command, []string) error {
		presets := a.Tasks().LoadPresets()
		if presets.Unreadable != nil {
			return presets.Unreadable
		}
		a.warn(presets.Problems...)
		var page render.Page
		for _, name := range presets.Names() {
			page.Line("%s", name)
		}
		return a.print(presets.Names(), &page)
	})
	command := &cobra.Command{
		Use:     "preset",
		Short:   "List, save or apply named sets of profiles",
		Example: "  pi-auto task preset list",
		Args:    cobra.NoArgs,
		RunE:    list,
	}
	save := a.saving(&cobra.Command{
		Use:     "save NAME",
		Short:   "Save the configured profiles as a preset",
		Example: "  pi-auto task preset save cheap",
		Args:    cobra.ExactArgs(1),
	}, task.Store.PresetsPath, func(args []string, terms task.Terms) error {
		return a.Tasks().SavePreset(args[0], terms)
	})
	apply := a.saving(&cobra.Command{
		Use:     "apply NAME",
		Short:   "Replace the profiles that a preset has",
		Example: "  pi-auto task preset apply cheap",
		Args:    cobra.ExactArgs(1),
	}, task.Store.ConfigPath, func(args []string, terms task.Terms) error {
		a.warn(a.Tasks().LoadPresets().Problems...)
		return a.Tasks().ApplyPreset(args[0], terms)
	})
	show := &cobra.Command{
		Use:     "list",
		Short:   "List the presets",
		Example: command.Example,
		Args:    cobra.NoArgs,
		RunE:    list,
	}
	command.AddCommand(show, save, apply)
	return command
}
