package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/router/task"
)

func (a *app) taskCommand() *cobra.Command {
	var declared task.Profile
	command := &cobra.Command{
		Use:   "task PROFILE | PACKAGE/TASK --default PROFILE",
		Short: "Pick the route for a background task, or configure the task profiles",
		Example: `  pi-auto task fast
  pi-auto task notes/summarize --default balanced --json`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(declared.Names(), cobra.ShellCompDirectiveNoFileComp),
		RunE: a.action(func(command *cobra.Command, args []string) error {
			config := a.Tasks().Load()
			if !strings.Contains(args[0], "/") {
				profile, err := profileNamed(args[0])
				if err != nil {
					return err
				}
				return a.resolveTask(config, profile)
			}
			if err := task.CheckID(args[0]); err != nil {
				return usageError{err}
			}
			if _, assigned := config.Tasks[args[0]]; !assigned && !config.Disabled && !command.Flags().Changed("default") {
				return usagef("%s has no profile assigned; give --default PROFILE", args[0])
			}
			return a.resolveTask(config, config.ProfileOf(args[0], declared))
		}),
	}
	enumFlag(command, &declared, "default", "the task's profile unless another is assigned")
	command.AddCommand(a.taskSetCommand(), a.taskAssignCommand(), a.presetCommand(), &cobra.Command{
		Use:     "status",
		Short:   "Show each profile's routes, the assigned tasks and any problem",
		Example: "  pi-auto task status",
		Args:    cobra.NoArgs,
		RunE: a.action(func(*cobra.Command, []string) error {
			s, err := a.load()
			if err != nil {
				return err
			}
			status := render.TaskStatusOf(s.Router, a.Tasks().Load(), a.Tasks().LoadPresets(), task.Query{Need: s.need}, nil)
			return a.print(status, status.Page())
		}),
	})
	return command
}

func profileNamed(name string) (profile task.Profile, err error) {
	if err := profile.UnmarshalText([]byte(name)); err != nil {
		return profile, usageError{err}
	}
	return profile, nil
}

func (a *app) resolveTask(config *task.Config, profile task.Profile) error {
	s, err := a.loadToPick()
	if err != nil {
		return err
	}
	if !config.Disabled {
		a.warn(config.Problems...)
	}
	resolution, err := config.Resolve(s.Router, task.Query{Profile: profile, Need: s.need})
	if failure, ok := errors.AsType[*task.Error](err); ok {
		if a.asJSON {
			if err := a.print(failure, nil); err != nil {
				return err
			}
		}
		return fmt.Errorf("%s: %w", failure.Code, failure)
	}
	a.warn(resolution.Unavailable...)
	first := resolution.Routes[0]
	if s.need.Cooldown(first.Endpoint) != nil {
		a.warn(s.need.Describe(first.Endpoint))
	}
	return a.printLine(render.TaskRoutesOf(resolution), "%s", first)
}
