package cli

import (
	"errors"

	"github.com/gocarina/gocsv"
	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/hosts/logs"
	"pi-auto/internal/sheet"
	"pi-auto/router"
	"pi-auto/router/funds"
	"pi-auto/spend"
)

type spendFlags struct {
	dateFlags
	agent agentChoice
	by    spend.By
	asCSV bool
}

func (a *app) spendCommand() *cobra.Command {
	var f spendFlags
	command := &cobra.Command{
		Use:   "spend [PATH...]",
		Short: "Add up what recorded sessions cost, with plans and cash apart",
		Long: `Add up the requests, tokens and cost in recorded sessions, plans and cash apart.
PATH is a session of Pi, Claude Code or Codex, or a folder of them. With none, it
shows this week in every agent's own folder.
It runs offline and prints no prompt text.`,
		Example: `  pi-auto spend
  pi-auto spend --since 30d --by model
  pi-auto spend --since 2026-01-01 --by month --csv`,
		RunE: a.action(func(_ *cobra.Command, paths []string) error {
			if f.asCSV && a.asJSON {
				return usagef("give --csv or --json, not both")
			}
			return a.showSpend(paths, &f)
		}),
	}
	f.addTo(command)
	enumFlag(command, &f.agent, "agent", "count only this agent's sessions")
	enumFlag(command, &f.by, "by", "what each row stands for (default day)")
	command.Flags().BoolVar(&f.asCSV, "csv", false, "print the rows as CSV")
	return command
}

func (a *app) showSpend(paths []string, f *spendFlags) (err error) {
	options := spend.Options{Zone: a.zone(), By: f.by}
	now := a.now.In(options.Zone)
	if options.Since, options.Until, err = f.bounds(now); err != nil {
		return err
	}
	if len(paths) == 0 && f.dateFlags == (dateFlags{}) {
		options.Since, options.Until = funds.Week.Bounds(now)
	}
	r, err := a.pricer()
	if err != nil {
		return err
	}
	options.IsPlan = planTest(r.Config.Plans, a.Funds(&r.Config.Settings, now))
	corpus, err := a.readSessions(paths, f.agent, logs.Options{SumsOnly: true})
	if none, empty := errors.AsType[*logs.NoSessions](err); empty && len(paths) == 0 {
		a.say("note: " + none.Error())
		corpus = &logs.Corpus{}
	} else if err != nil {
		return err
	}
	a.warn(corpus.Warnings...)
	return a.printSpend(spend.AddUp(corpus.Sessions, r, options), options, f.asCSV)
}

// pricer returns a router that is only asked for prices, and so may have an empty pool.
func (a *app) pricer() (*router.Router, error) {
	settings, err := a.Settings()
	if err != nil {
		return nil, err
	}
	a.warn(settings.Notices...)
	pool, err := a.Pool(a.modelsPath, func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	return router.New(settings.Config, pool.Models, settings.Library)
}

// planTest goes by what the user says of a provider, and else by whether it is known to have a plan.
func planTest(said map[string]funds.PlanSetting, seen *funds.Funds) func(string) (isPlan, known bool) {
	return func(provider string) (bool, bool) {
		if setting, found := said[provider]; found {
			return setting.IsPlan(), true
		}
		hasPlan := seen != nil && seen.Plan(provider) != nil
		return hasPlan, hasPlan
	}
}

func (a *app) printSpend(report *spend.Report, options spend.Options, asCSV bool) error {
	page := render.SpendPage(report, options)
	if asCSV || a.asJSON {
		for _, note := range render.SpendNotes(report) {
			a.say("note: " + note)
		}
	}
	// JSON and CSV are shown in terminals too, and JSON escapes only some of what those act on.
	for i := range report.Rows {
		row := &report.Rows[i]
		if row.Key = render.Clean(row.Key); asCSV {
			row.Key = sheet.Cell(row.Key)
		}
	}
	if asCSV {
		return gocsv.Marshal(report.Rows, a.Stdout)
	}
	return a.print(report, page)
}
