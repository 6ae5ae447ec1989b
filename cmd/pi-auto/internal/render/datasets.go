package render

import (
	"strconv"

	"pi-auto/datasets"
	"pi-auto/frontier"
	"pi-auto/router"
)

// An Edition is a table's description.
type Edition struct {
	Name     string `json:"name"`
	Source   string `json:"source"`
	Date     string `json:"date"`
	Rows     int    `json:"rows"`
	Unit     string `json:"costUnit"`
	Imported bool   `json:"imported"`
	Credit   string `json:"credit"`
	Terms    string `json:"terms"`
}

// EditionOf describes an edition.
func EditionOf(e *datasets.Edition) Edition {
	return Edition{e.Name, e.Source.Name, e.Date, len(e.Rows), e.Unit(), e.Imported, e.Source.Credit, e.Source.Terms}
}

// Editions lists a library's editions.
func Editions(library datasets.Library) ([]Edition, *Page) {
	list, page := []Edition{}, &Page{}
	table := page.Table("", "edition", "date", ">rows", "cost", ">medium", ">high", ">ultra", "origin")
	for _, source := range datasets.Sources() {
		editions := library.Editions(source)
		for _, e := range editions {
			origin := "bundled"
			if e.Imported {
				origin = "imported"
			}
			list = append(list, EditionOf(e))
			from := func(mode frontier.Mode) string { return score(e.Bands[mode]) }
			medium, high, ultra := from(frontier.Medium), from(frontier.High), from(frontier.Ultra)
			table.Row(e.Name, e.Date, strconv.Itoa(len(e.Rows)), e.Unit(), medium, high, ultra, origin)
		}
		page.Section("")
		page.Line("%s: %s", source.Name, source.Credit)
		if len(editions) == 0 {
			page.Line("This build has none of its tables; add one with `pi-auto datasets import FILE`.")
		} else {
			page.Line("Terms of use: %s", source.Terms)
		}
	}
	return list, page
}

// An Import is a stored edition with the user's models that it covers.
type Import struct {
	Edition
	Covered    []string `json:"covered"`
	NotCovered []string `json:"notCovered"`
	// InUse is the edition that the config selects now.
	InUse string `json:"inUse"`
}

// ImportOf describes the edition of a router that was built on it.
func ImportOf(r *router.Router, inUse, path string) (Import, *Page) {
	view := Import{EditionOf(r.Edition), []string{}, []string{}, inUse}
	for _, e := range r.Endpoints {
		if len(e.Points()) > 0 {
			view.Covered = append(view.Covered, e.Key)
		} else {
			view.NotCovered = append(view.NotCovered, e.Key)
		}
	}
	page := &Page{}
	page.Line("Stored %s: %s, dated %s. %s", view.Name, count(view.Rows, "row"), view.Date, bands(&r.Edition.Bands))
	models := count(len(r.Endpoints), "model")
	page.Line("It covers %d of your %s: %s", len(view.Covered), models, listOr(view.Covered, "none"))
	if inUse == view.Name {
		const effect = "It is now the edition in use, so no other model is picked unless it has an override."
		page.Line("%s To undo that, delete %s.", effect, path)
	} else {
		page.Line(`To use it, set "capabilitySource": %q in model-router.json.`, view.Name)
	}
	return view, page
}
