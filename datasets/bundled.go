package datasets

import (
	"embed"
)

//go:embed sources.json
var sourcesFile []byte

//go:embed ramp/*.csv
var rampTables embed.FS

// parseBundled returns the source's editions, less those that this build leaves out.
func (s *Source) parseBundled() (editions []*Edition) {
	for _, scale := range s.Editions {
		for _, tables := range []embed.FS{rampTables, aaTables} {
			text, err := tables.ReadFile(s.Name + "/" + scale.Name + ".csv")
			if err != nil {
				continue
			}
			rows, _, err := parseTable(scale.Name, text)
			if err != nil {
				panic("datasets: a bundled table is broken: " + err.Error())
			}
			editions = append(editions, s.edition(scale, rows))
		}
	}
	return editions
}
