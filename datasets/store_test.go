package datasets

import (
	"fmt"
	"os"
	"testing"

	"pi-auto/internal/testkit"
)

func store(t testing.TB, dir, name string, rows []Row) string {
	path, err := Store(dir, SourceNamed("ramp").NewEdition(name, "2027-01-01", rows), true)
	testkit.Check(t, err)
	return path
}

func TestOpeningAgainReadsOnlyWhatChanged(t *testing.T) {
	dir := t.TempDir()
	rows := func(quality float64) []Row { return []Row{{Model: "m", Quality: quality, CostPerTask: 1}} }
	store(t, dir, "kept", rows(70))
	removed := store(t, dir, "removed", rows(70))
	replaced := store(t, dir, "replaced", rows(70))
	first, err := Library{}.Open(dir)
	testkit.Check(t, err)

	// The new file has the old one's size and time.
	old, err := os.Stat(replaced)
	testkit.Check(t, err)
	testkit.Check(t, os.Chtimes(store(t, dir, "replaced", rows(80)), old.ModTime(), old.ModTime()))
	store(t, dir, "new", rows(60))
	testkit.Check(t, os.Remove(removed))
	second, err := first.Open(dir)
	testkit.Check(t, err)

	best := map[string]float64{}
	for _, edition := range second.Imported {
		best[edition.Name] = edition.Best
	}
	testkit.Equal(t, map[string]float64{"kept": 70, "new": 60, "replaced": 80}, best)
	testkit.Equal(t, true, first.Imported[0] == second.Imported[0])

	testkit.Write(t, replaced, "{}")
	_, err = second.Open(dir)
	testkit.Fails(t, err, "replaced.json", "not an edition")
}

// BenchmarkOpen has a year of monthly imports.
func BenchmarkOpen(b *testing.B) {
	dir, rows := b.TempDir(), make([]Row, 600)
	for i := range rows {
		rows[i] = Row{
			Model:        fmt.Sprint("model-", i),
			Quality:      64.77,
			CostPerTask:  26.5386,
			PriceBlended: 16,
			TPS:          112.8,
			Coding:       59.6,
		}
	}
	for month := range 12 {
		store(b, dir, fmt.Sprint("month-", month), rows)
	}
	opened, err := Library{}.Open(dir)
	testkit.Check(b, err)
	for name, library := range map[string]Library{"first": {}, "again": opened} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := library.Open(dir)
				testkit.Check(b, err)
			}
		})
	}
}
