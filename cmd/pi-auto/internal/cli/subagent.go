package cli

import (
	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/difficulty"
	"pi-auto/router/subagent"
)

type subagentFlags struct {
	agent   subagent.Agent
	task    string
	profile subagent.Stance
	explain bool
}

func (a *app) subagentCommand() *cobra.Command {
	var f subagentFlags
	command := &cobra.Command{
		Use:   "subagent [NAME]",
		Short: "Pick a subagent's model by its tier; without NAME, list the tiers",
		Example: `  pi-auto subagent
  pi-auto subagent security-reviewer --explain
  pi-auto subagent helper --tools read,grep --profile quota-saver`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.action(func(command *cobra.Command, args []string) error {
			return a.subagent(command, args, &f)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&f.agent.Description, "description", "", "the agent's description")
	flags.StringSliceVar(&f.agent.Tools, "tools", nil, "the agent's tools, as `A,B`")
	flags.StringVar(&f.task, "task", "", "the task's `TEXT`, or - to read it from stdin")
	flags.StringVar(&a.PolicyPath, "policy", "", "use `FILE` instead of the user's and the project's model-policy.json")
	flags.BoolVar(&f.explain, "explain", false, "show each step")
	enumFlag(command, &f.profile, "profile", "instead of the policy's")
	a.addThinkingFlag(command)
	return command
}

func (a *app) subagent(command *cobra.Command, args []string, f *subagentFlags) error {
	s, err := a.loadToPick()
	if err != nil {
		return err
	}
	var profile *subagent.Stance
	if command.Flags().Changed("profile") {
		profile = &f.profile
	}
	dispatcher, warnings, err := a.Dispatcher(s.Router, profile)
	if err != nil {
		return err
	}
	a.warn(warnings...)
	if len(args) == 0 {
		tiers, page, err := render.Tiers(dispatcher, s.need)
		if err != nil {
			return err
		}
		return a.print(tiers, page)
	}

	task, err := a.textOrStdin(f.task)
	if err != nil {
		return err
	}
	f.agent.Name, f.agent.TaskTokens = args[0], difficulty.Text(task).Tokens()
	decision, err := dispatcher.Decide(&f.agent, s.need)
	if err != nil {
		return err
	}
	if s.need.Cooldown(decision.Endpoint) != nil {
		a.warn(s.need.Describe(decision.Endpoint))
	}
	view := render.SubagentOf(&decision, s.need)
	if f.explain {
		return a.print(view, render.SubagentPage(&decision, s.need))
	}
	return a.printLine(view, "%s", decision.Route)
}
