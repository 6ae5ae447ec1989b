package cli

import (
	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
)

func (a *app) frontierCommand() *cobra.Command {
	var htmlPath string
	command := &cobra.Command{
		Use:   "frontier",
		Short: "List the pool's points, mark the frontier, and say which models are left out",
		Example: `  pi-auto frontier
  pi-auto frontier --html frontier.html`,
		Args: cobra.NoArgs,
		RunE: a.action(func(*cobra.Command, []string) error {
			s, err := a.load()
			if err != nil {
				return err
			}
			view := render.FrontierOf(s.Router, a.now, a.thinking)
			if err := writeReport(htmlPath, append(s.files, s.pool.Origin), view.HTML); err != nil {
				return err
			}
			return a.print(view, view.Page())
		}),
	}
	command.Flags().StringVar(&htmlPath, "html", "", "also draw the frontier in `FILE`")
	a.addThinkingFlag(command)
	return command
}
