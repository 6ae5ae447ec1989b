package cli

import (
	"reflect"
	"strings"

	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/router/quota"
)

func (a *app) cooldownsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "cooldowns",
		Short:   "List the providers and models that are being avoided",
		Example: "  pi-auto cooldowns",
		Args:    cobra.NoArgs,
		RunE:    a.action(func(*cobra.Command, []string) error { return a.listCooldowns() }),
	}
	command.AddCommand(a.reportCommand(), &cobra.Command{
		Use:     "clear [TARGET]",
		Short:   "End the cooldowns of a provider or model, or all of them",
		Example: "  pi-auto cooldowns clear anthropic",
		Args:    cobra.MaximumNArgs(1),
		RunE: a.action(func(_ *cobra.Command, args []string) error {
			target := strings.Join(args, "")
			cleared, err := a.Quota().Clear(target, a.now)
			if err != nil {
				return err
			}
			// A spent window would go on holding its plan back.
			dropped, err := a.Readings().Clear(target, a.now)
			if err != nil {
				return err
			}
			if cleared+dropped == 0 && target != "" {
				a.warn(target + " had no cooldown of its own")
			}
			return a.listCooldowns()
		}),
	})
	return command
}

func (a *app) listCooldowns() error {
	cooldowns, err := a.Quota().Load(a.now)
	if err != nil {
		a.warn(err.Error())
	}
	var page render.Page
	render.AddCooldowns(&page, cooldowns, a.now)
	return a.print(cooldowns, &page)
}

func (a *app) reportCommand() *cobra.Command {
	answer := quota.Answer{Headers: map[string]string{}}
	var headers []string
	command := &cobra.Command{
		Use:     "report PROVIDER/ID",
		Short:   "Record a provider's answer, which may start a cooldown or give a plan's reading",
		Example: "  pi-auto cooldowns report openai/gpt-5.5 --status 429 --header retry-after:30",
		Args:    cobra.ExactArgs(1),
		RunE: a.action(func(_ *cobra.Command, args []string) error {
			answer.Model = args[0]
			if provider, id, _ := strings.Cut(answer.Model, "/"); provider == "" || id == "" {
				return usagef("%q is not provider/id", answer.Model)
			}
			if answer.Status != 0 && (answer.Status < 100 || answer.Status > 599) {
				return usagef("--status %d is not an HTTP status", answer.Status)
			}
			for _, header := range headers {
				name, value, found := strings.Cut(header, ":")
				if !found {
					return usagef("--header %q is not NAME:VALUE", header)
				}
				answer.Headers[name] = value
			}
			return a.recordAnswer(answer)
		}),
	}
	command.Flags().IntVar(&answer.Status, "status", 0, "the HTTP status")
	command.Flags().StringArrayVar(&headers, "header", nil, "a response header, as `NAME:VALUE`; may be repeated")
	command.Flags().StringVar(&answer.Error, "error", "", "the error's `TEXT`")
	return command
}

func (a *app) recordAnswer(answer quota.Answer) error {
	settings, err := a.Settings()
	if err != nil {
		return err
	}
	sighting := settings.Config.Quota.SightingIn(&answer, a.now)
	if err := a.Readings().Record(&sighting, a.now); err != nil {
		return err
	}
	var before, after quota.Cooldowns
	err = a.Quota().Update(func(m *quota.Memory) {
		before = m.Cooldowns.Active(a.now)
		m.Report(settings.Config.Quota, &answer, a.now)
		after = m.Cooldowns.Active(a.now)
	})
	if err != nil {
		return err
	}
	if sighting.HasWindows() {
		a.say("This answer has a reading of a plan; `pi-auto status` shows it.")
	}
	if reflect.DeepEqual(before, after) {
		a.say("This answer starts no cooldown.")
	}
	return a.listCooldowns()
}
