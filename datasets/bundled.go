package datasets

import (
	"embed"
	"io/fs"
)

//go:embed sources.json
var sourcesFile []byte

//go:embed ramp/*.csv
var rampTables embed.FS

// bundledTable returns an edition's CSV, unless this build leaves it out.
func bundledTable(source, edition string) ([]byte, bool) {
	for _, tables := range []embed.FS{rampTables, aaTables} {
		if text, err := fs.ReadFile(tables, source+"/"+edition+".csv"); err == nil {
			return text, true
		}
	}
	return nil, false
}
