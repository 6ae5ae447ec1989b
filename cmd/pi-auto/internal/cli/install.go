package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/serve"
	"pi-auto/hosts/claude/plugin"
	"pi-auto/hosts/pi/extension"
	"pi-auto/internal/installer"
)

// agentArgument lets a command take the name of the agent that it is for.
func agentArgument(command *cobra.Command) *cobra.Command {
	command.ValidArgs = []string{"pi", "claude"}
	command.Args = cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs)
	return command
}

func (a *app) installCommand() *cobra.Command {
	return agentArgument(&cobra.Command{
		Use:     "install [pi|claude]",
		Short:   "Add the extension to Pi, or the plugin to Claude Code, pointing at this program",
		Example: "  pi-auto install\n  pi-auto install claude",
		RunE: a.action(func(_ *cobra.Command, agent []string) error {
			binary, err := a.Executable()
			if err != nil {
				return err
			}
			install := a.installInPi
			if slices.Contains(agent, "claude") {
				install = a.installInClaude
			}
			installed, howToStart, err := install(binary)
			if err != nil {
				return err
			}
			if _, err := a.Settings(); err != nil {
				a.warn("no turn can be routed until this is put right: " + err.Error())
			}
			return a.printLine(installed, "Installed in %s. %s", installed.Dir, howToStart)
		}),
	})
}

func (a *app) installInPi(binary string) (installed installer.Installed, howToStart string, err error) {
	if installed, err = extension.Install(a.piFolder, binary); err == nil {
		a.warn(extension.Collisions(a.piFolder)...)
	}
	return installed, `Start Pi, or run /reload, and pick "Pi Router (Auto)" in /model.`, err
}

func (a *app) installInClaude(binary string) (installed installer.Installed, howToStart string, err error) {
	site, err := plugin.SiteIn(a.piFolder.Home, a.Getenv)
	if err == nil {
		installed, err = plugin.Install(site, binary)
	}
	const routed = "Every new Claude Code session is now routed. " +
		"To switch that off for one, run /auto off in it, or start it with PI_AUTO=off."
	return installed, routed, err
}

func (a *app) uninstallCommand() *cobra.Command {
	return agentArgument(&cobra.Command{
		Use:     "uninstall [pi|claude]",
		Short:   "Remove what install wrote, and nothing else",
		Example: "  pi-auto uninstall\n  pi-auto uninstall claude",
		RunE: a.action(func(_ *cobra.Command, agent []string) (err error) {
			adapter, site := "extension", extension.SiteIn(a.piFolder)
			if slices.Contains(agent, "claude") {
				adapter = "plugin"
				if site, err = plugin.SiteIn(a.piFolder.Home, a.Getenv); err != nil {
					return err
				}
			}
			removed, err := site.Uninstall()
			if err != nil {
				return err
			}
			message := "The %s is not installed in %s."
			if removed {
				message = "Removed the %s from %s. Your configs, presets and editions are still there."
			}
			return a.printLine(map[string]bool{"removed": removed}, message, adapter, site.Root)
		}),
	})
}

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "serve",
		Short:   "Answer the extension's requests, as JSON lines on stdin and stdout",
		Example: `  echo '{"v":2,"id":1,"method":"task.config"}' | pi-auto serve`,
		Args:    cobra.NoArgs,
		RunE: a.action(func(*cobra.Command, []string) error {
			now := a.Now
			if a.at != "" {
				now = func() time.Time { return a.now }
			}
			return serve.Run(a.Stdin, a.Stdout, a.Workspace, now)
		}),
	}
}
