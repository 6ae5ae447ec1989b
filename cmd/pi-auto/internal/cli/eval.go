package cli

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/gocarina/gocsv"
	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/costs"
	"pi-auto/eval"
	"pi-auto/eval/outcomes"
	"pi-auto/eval/tune"
	"pi-auto/hosts/logs"
	"pi-auto/internal/sheet"
	"pi-auto/transcript"
)

type evalFlags struct {
	dateFlags
	agent                 agentChoice
	trace, html, outcomes string
	slope                 float64
	goal                  tune.Options
	tune, write           bool
	user                  outcomes.User
}

func (a *app) evalCommand() *cobra.Command {
	var f evalFlags
	command := &cobra.Command{
		Use:   "eval [PATH...]",
		Short: "Replay recorded sessions, compare the router with fixed models, and tune it",
		Long: `Replay recorded sessions through the router and compare it with each fixed model.
PATH is a session of Pi, Claude Code or Codex, or a folder of them. The default
is Pi's own folder, or that of --agent.
It runs offline, calls no model and prints no prompt text.`,
		Example: `  pi-auto eval
  pi-auto eval --since 2026-12-01 --html report.html
  pi-auto eval --tune --min-quality 85 --write
  pi-auto eval --tune --max-cost 150`,
		RunE: a.action(func(command *cobra.Command, paths []string) error {
			a.OwnOnly = f.write // what is written holds in every project
			given := command.Flags().Changed
			switch {
			case !(f.slope >= 0 && f.slope <= 10):
				return usagef("--slope must be from 0 to 10")
			case given("min-quality") && !(f.goal.MinQuality >= 1 && f.goal.MinQuality <= 100):
				return usagef("--min-quality must be from 1 to 100, such as 85")
			case given("max-cost") && !(f.goal.MaxCost > 0 && f.goal.MaxCost <= costs.Largest):
				return usagef("--max-cost must be dollars above 0, such as 150")
			case (given("min-quality") || given("max-cost") || f.write) && !f.tune:
				return usagef("--max-cost, --min-quality and --write go with --tune")
			case !(min(f.user.Notice, f.user.FalseAlarm) >= 0 && max(f.user.Notice, f.user.FalseAlarm) <= 1):
				return usagef("--notice and --false-alarm are shares from 0 to 1, such as 0.7")
			case f.outcomes == "" && (given("notice") || given("false-alarm")):
				return usagef("--notice and --false-alarm go with --outcomes")
			case f.outcomes != "" && given("agent"):
				return usagef("--outcomes reads no sessions, so it takes no --agent")
			case f.outcomes == "":
				return a.replay(paths, &f)
			case len(paths) > 0 || slices.ContainsFunc([]string{"tune", "trace", "since", "until", "slope"}, given):
				return usagef("--outcomes reads no sessions, so it takes no PATH, --tune, --trace, --since, --until or --slope")
			}
			return a.measureOutcomes(&f)
		}),
	}
	flags := command.Flags()
	f.addTo(command)
	enumFlag(command, &f.agent, "agent", "replay only this agent's sessions")
	flags.Float64Var(&f.slope, "slope", 1, "how fast the estimate makes a turn harder with its length")
	flags.StringVar(&f.trace, "trace", "", "write a CSV row for each request under the router to `FILE`")
	flags.StringVar(&f.html, "html", "", "write the report, with a plot, to `FILE`")
	flags.BoolVar(&f.tune, "tune", false, "look for the cheapest config that reaches --min-quality")
	const minQuality = "the estimated `QUALITY` to reach (default: that of the config in force)"
	flags.Float64Var(&f.goal.MinQuality, "min-quality", 0, minQuality)
	flags.Float64Var(&f.goal.MaxCost, "max-cost", 0, "tune for the best quality at this many `USD` for 30 days instead")
	flags.BoolVar(&f.write, "write", false, "apply the tuned config to --config, else to the user's")
	flags.StringVar(&f.outcomes, "outcomes", "", "use the measured results in `DIR` instead of sessions")
	usual := outcomes.UsualUser
	flags.Float64Var(&f.user.Notice, "notice", usual.Notice, "the `SHARE` of failures that the simulated user retries")
	flags.Float64Var(&f.user.FalseAlarm, "false-alarm", usual.FalseAlarm, "the `SHARE` of successes that they retry")
	return command
}

func (a *app) replay(paths []string, f *evalFlags) error {
	options := eval.Options{Zone: a.zone(), Slope: f.slope}
	var err error
	if options.Since, options.Until, err = f.bounds(a.now.In(options.Zone)); err != nil {
		return err
	}
	corpus, err := a.readToReplay(paths, f.agent)
	if err != nil {
		return err
	}
	s, err := a.loadToReplay(corpus)
	if err != nil {
		return err
	}
	if s.pool.Assumed && len(s.Endpoints) == 0 {
		return errors.New("no provider in these sessions is in Pi's catalogue; give --models")
	}
	if options.Subagents, err = a.subagentsOf(corpus); err != nil {
		return err
	}
	replay, err := eval.NewReplay(corpus.Sessions, s.Router, options)
	if err != nil {
		a.warn(corpus.Warnings...)
		return err
	}
	report, err := a.reportOn(replay, f)
	if err != nil {
		return err
	}
	report.Unbilled = slices.ContainsFunc(corpus.Sessions, func(s *transcript.Session) bool { return s.Unbilled })
	for _, agent := range agentsIn(corpus) {
		report.Agents = append(report.Agents, agent.Agent)
	}
	report.Warnings = append([]string{}, slices.Concat(corpus.Warnings, report.Report.Warnings, s.problems)...)
	a.warn(report.Warnings...)

	inputs := append([]string{s.pool.Origin}, s.files...)
	for _, file := range corpus.Logs() {
		inputs = append(inputs, file.Path)
	}
	if err := writeReport(f.trace, inputs, func() ([]byte, error) { return traceCSV(report.Trace) }); err != nil {
		return err
	}
	if err := writeReport(f.html, inputs, func() ([]byte, error) { return render.EvalHTML(report) }); err != nil {
		return err
	}
	if err := a.print(report, render.EvalPage(report)); err != nil || !f.tune {
		return err
	}
	return a.applyTuning(s, report.Tuning, f.write)
}

// subagentsOf reads the policy and the agents' definitions, if the corpus has a run that needs them.
func (a *app) subagentsOf(corpus *logs.Corpus) (eval.Subagents, error) {
	if !slices.ContainsFunc(corpus.Logs(), func(log *transcript.Session) bool { return log.Run != nil }) {
		return eval.Subagents{}, nil
	}
	project := a.Project
	if trusted, _ := a.Trusted(); !trusted || a.OwnOnly {
		project = ""
	}
	policy, _, err := a.SubagentConfig()
	if !corpus.Has(onlyPi.String()) {
		return eval.Subagents{Policy: policy}, err
	}
	return eval.Subagents{Policy: policy, Defined: a.piFolder.Agents(project)}, err
}

func (a *app) reportOn(replay *eval.Replay, f *evalFlags) (report *render.Replay, err error) {
	report = &render.Replay{}
	if report.Report, err = replay.Report(f.trace != ""); err != nil || !f.tune {
		return report, err
	}
	f.goal.Progress = a.progressBar("Tuning")
	if report.Tuning, err = tune.Search(replay, f.goal, report.Cautious); err != nil {
		return nil, err
	}
	if tuned := report.Tuning.HeldOut; tuned != nil {
		report.Policies = append(report.Policies, *tuned)
	}
	return report, nil
}

func traceCSV(rows []eval.TraceRow) ([]byte, error) {
	for i := range rows {
		// A trace is shown in terminals as well as in spreadsheets.
		rows[i].File = sheet.Cell(render.Clean(rows[i].File))
		rows[i].Model = sheet.Cell(render.Clean(rows[i].Model))
	}
	return gocsv.MarshalBytes(rows)
}

func (a *app) measureOutcomes(f *evalFlags) error {
	settings, err := a.Settings()
	if err != nil {
		return err
	}
	set, err := outcomes.Read(f.outcomes)
	if err != nil {
		return err
	}
	report, err := set.Report(settings.Config.Rules, f.user)
	if err != nil {
		return err
	}
	report.Warnings = append(report.Warnings, settings.Notices...)
	a.warn(report.Warnings...)
	inputs := append([]string{filepath.Join(f.outcomes, "outcomes.csv")}, settings.Files...)
	if err := writeReport(f.html, inputs, func() ([]byte, error) { return render.OutcomesHTML(report) }); err != nil {
		return err
	}
	return a.print(report, render.OutcomesPage(report))
}
