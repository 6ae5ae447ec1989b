package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/pi/catalog"
)

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "status",
		Short:   "Show the setup in force, each mode's pick, plans, budgets and any problem",
		Example: "  pi-auto status",
		Args:    cobra.NoArgs,
		RunE: a.action(func(*cobra.Command, []string) error {
			s, err := a.loadQuietly(catalog.IsMaker, makers)
			if err != nil {
				return err
			}
			if err := a.Consent(s.Router, ""); err != nil {
				s.problems = append(s.problems, err.Error())
			}
			_, found, err := a.SubagentConfig()
			if err != nil {
				s.problems = append(s.problems, err.Error())
			}
			if _, err := a.Readings().Load(); err != nil {
				s.problems = append(s.problems, err.Error())
			}
			problems := slices.Concat(s.problems, found.Notices, a.Tasks().Load().Problems)
			status := render.StatusOf(s.Router, s.need, slices.Concat(s.files, found.Files), s.pool.Origin, problems)
			return a.print(status, status.Page())
		}),
	}
	a.addThinkingFlag(command)
	return command
}
