package cli

import (
	"time"

	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/serve"
	"pi-auto/hosts/pi/extension"
)

func (a *app) installCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "install",
		Short:   "Add the extension to Pi, pointing at this program",
		Example: "  pi-auto install",
		Args:    cobra.NoArgs,
		RunE: a.action(func(*cobra.Command, []string) error {
			binary, err := a.Executable()
			if err != nil {
				return err
			}
			installed, err := extension.Install(a.piFolder, binary)
			if err != nil {
				return err
			}
			a.warn(extension.Collisions(a.piFolder)...)
			if _, err := a.Settings(); err != nil {
				a.warn("no turn can be routed until this is put right: " + err.Error())
			}
			const message = `Installed in %s. Start Pi, or run /reload, and pick "Pi Router (Auto)" in /model.`
			return a.printLine(installed, message, installed.Dir)
		}),
	}
}

func (a *app) uninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "uninstall",
		Short:   "Remove what install wrote, and nothing else",
		Example: "  pi-auto uninstall",
		Args:    cobra.NoArgs,
		RunE: a.action(func(*cobra.Command, []string) error {
			removed, err := extension.Uninstall(a.piFolder)
			if err != nil {
				return err
			}
			message := "The extension is not installed in %s."
			if removed {
				message = "Removed the extension from %s. Your configs, presets and editions are still there."
			}
			return a.printLine(map[string]bool{"removed": removed}, message, a.piFolder.Dir)
		}),
	}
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
