package cli

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/datasets"
	"pi-auto/internal/files"
	"pi-auto/pi/catalog"
	"pi-auto/router"
)

type importFlags struct {
	name, date string
	replace    bool
}

func (a *app) datasetsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "datasets",
		Short:   "List the benchmark editions with their dates, credit and terms",
		Example: "  pi-auto datasets",
		Args:    cobra.NoArgs,
		RunE: a.action(func(*cobra.Command, []string) error {
			library, err := a.Library()
			if err != nil {
				return err
			}
			return a.print(render.Editions(library))
		}),
	}
	var f importFlags
	importer := &cobra.Command{
		Use:   "import FILE",
		Short: "Store a newer table as an edition",
		Long: `Store a newer table as an edition that capabilitySource can select.
FILE is a CSV like the bundled ones, Ramp's per-task results, or a saved reply
of the Artificial Analysis API.`,
		Example: "  pi-auto datasets import results.csv --name ramp-v3",
		Args:    cobra.ExactArgs(1),
		RunE:    a.action(func(_ *cobra.Command, args []string) error { return a.importTable(args[0], &f) }),
	}
	importer.Flags().StringVar(&f.name, "name", "", "the edition's `NAME` (default: its source and date)")
	importer.Flags().StringVar(&f.date, "date", "", "the `DATE` of its results (default: today)")
	importer.Flags().BoolVar(&f.replace, "replace", false, "replace an imported edition of the same name")
	command.AddCommand(importer)
	return command
}

func (a *app) importTable(path string, f *importFlags) error {
	day, isDate := parseDate(cmp.Or(f.date, a.now.Format(time.DateOnly)))
	if !isDate {
		return usagef("--date %q is not a date such as 2026-03-08", f.date)
	}
	text, err := files.Read(path, datasets.ImportLimit)
	if err != nil {
		return err
	}
	parsed, err := datasets.ParseImport(path, text)
	if err != nil {
		return err
	}
	a.warn(parsed.Notes...)
	date := day.Format(time.DateOnly)
	edition := parsed.Source.NewEdition(cmp.Or(f.name, parsed.Source.Name+"-"+date), date, parsed.Rows)

	pool, err := a.Pool(a.modelsPath, catalog.IsMaker)
	if err != nil {
		return err
	}
	stored, err := datasets.Store(a.EditionsDir(), edition, f.replace)
	if err != nil {
		return err
	}
	plain := router.DefaultConfig()
	plain.CapabilitySource = edition.Name
	onEdition, err := router.New(plain, pool.Models, datasets.Library{Imported: []*datasets.Edition{edition}})
	if err != nil {
		return err
	}
	inUse := ""
	if s, err := a.load(); err != nil {
		a.warn(err.Error())
	} else {
		inUse = s.Edition.Name
	}
	return a.print(render.ImportOf(onEdition, inUse, stored))
}
