package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/hosts/pi"
	"pi-auto/model"
	"pi-auto/pi/catalog"
	"pi-auto/router"
	"pi-auto/workspace"
)

// An app is one run: its surroundings and the flags that every command has.
type app struct {
	Options
	workspace.Workspace
	piFolder       pi.Folder
	modelsPath, at string
	asJSON         bool
	thinking       model.Level

	// started is set once the arguments have been accepted.
	started bool
	now     time.Time
}

func (a *app) addCommonFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&a.modelsPath, "models", "", "read the pool from `FILE`, a JSON array of Pi models")
	flags.StringVar(&a.ConfigPath, "config", "", "use `FILE` instead of the user's and the project's model-router.json")
	flags.StringVar(&a.at, "at", "", "set the clock to an RFC 3339 `TIME`; hour windows use its offset")
	flags.BoolVar(&a.asJSON, "json", false, "print one JSON value")
}

// action wraps a command's work in the set-up that all of them need.
func (a *app) action(work func(command *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		a.started = true
		// An unset shell variable must not quietly select the default file.
		for _, name := range []string{"models", "config", "policy", "session"} {
			if flag := command.Flag(name); flag != nil && flag.Changed && flag.Value.String() == "" {
				return usagef("--%s needs a file", name)
			}
		}
		if a.now = a.Now(); a.at != "" {
			if a.now, err = time.Parse(time.RFC3339, a.at); err != nil {
				return usagef("--at %q is not a time such as 2027-01-04T15:30:00+01:00", a.at)
			}
		}
		if a.piFolder, err = pi.FindFolder(a.Getenv); err != nil {
			return err
		}
		a.Folder = a.piFolder
		if a.Project, err = a.Getwd(); err != nil {
			return err
		}
		return work(command, args)
	}
}

// A setup is the router in force and how it came about.
type setup struct {
	*router.Router
	need     router.Need
	pool     workspace.Pool
	files    []string
	problems []string
}

// poolOr returns the user's pool. Without one, it takes the catalogue's models of the assumed providers, which
// its note calls whose.
func (a *app) poolOr(assumed func(string) bool, whose string) (workspace.Pool, error) {
	pool, err := a.Pool(a.modelsPath, assumed)
	if pool.Assumed {
		const advice = "give --models, or start Pi after `pi-auto install`"
		a.say(fmt.Sprintf("note: the pool is assumed to be %s models in Pi's catalogue; %s", whose, advice))
	}
	return pool, err
}

// loadQuietly builds the router on the pool that poolOr gives.
func (a *app) loadQuietly(assumed func(string) bool, whose string) (*setup, error) {
	return a.loadOn(func(*router.Config) (workspace.Pool, error) { return a.poolOr(assumed, whose) })
}

// loadOn builds the router on the pool that prepare returns. prepare may also adjust the config.
func (a *app) loadOn(prepare func(*router.Config) (workspace.Pool, error)) (*setup, error) {
	settings, err := a.Settings()
	if err != nil {
		return nil, err
	}
	s := &setup{files: settings.Files}
	if s.pool, err = prepare(&settings.Config); err != nil {
		return nil, err
	}
	if s.Router, err = router.New(settings.Config, s.pool.Models, settings.Library); err != nil {
		return nil, err
	}
	s.problems = slices.Concat(settings.Notices, s.Warnings())
	if s.need, err = a.Need(s.Router, a.now); err != nil {
		s.problems = append(s.problems, err.Error())
	}
	s.need.Thinking = a.thinking
	return s, nil
}

const makers = "the makers'"

// load builds the router and warns of its problems.
func (a *app) load() (*setup, error) {
	s, err := a.loadQuietly(catalog.IsMaker, makers)
	if err == nil {
		a.warn(s.problems...)
	}
	return s, err
}

// loadToPick is load for a command whose result a script will send work to.
func (a *app) loadToPick() (*setup, error) {
	s, err := a.load()
	if err != nil {
		return nil, err
	}
	return s, a.Consent(s.Router, a.Getenv("PI_AUTO_AGREED"))
}

// print writes value with --json, and otherwise the page.
func (a *app) print(value any, page *render.Page) error {
	if !a.asJSON {
		_, err := io.WriteString(a.Stdout, page.String())
		return err
	}
	encoder := json.NewEncoder(a.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printLine is print for a page of one line.
func (a *app) printLine(value any, format string, args ...any) error {
	var page render.Page
	page.Line(format, args...)
	return a.print(value, &page)
}
