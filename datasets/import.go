package datasets

import (
	"bytes"
	"fmt"
	"slices"

	"pi-auto/internal/files"
	"pi-auto/internal/sheet"
)

// ImportLimit is far above Ramp's per-task results, the largest of the formats.
const ImportLimit = 64 * files.MiB

// Every command reads the stored editions, so an import must stay small.
const (
	mostRows    = 20_000
	longestName = 256
)

// An Import is a validated table that is ready to become an edition.
type Import struct {
	Source *Source
	Rows   []Row
	// Notes say what was left out, and what the table cannot tell.
	Notes []string
}

// ParseImport reads a CSV like the bundled ones, Ramp's per-task results, or a
// saved reply of the Artificial Analysis API.
func ParseImport(name string, text []byte) (Import, error) {
	parsed, err := parseAnyFormat(name, text)
	switch {
	case err != nil:
		return Import{}, err
	case len(parsed.Rows) == 0:
		return Import{}, fmt.Errorf("%s: no model in it has a score", name)
	case len(parsed.Rows) > mostRows:
		return Import{}, fmt.Errorf("%s: more than the limit of %d models and efforts", name, mostRows)
	case slices.ContainsFunc(parsed.Rows, func(row Row) bool { return len(row.Model) > longestName }):
		return Import{}, fmt.Errorf("%s: a model's name is longer than the limit of %d bytes", name, longestName)
	case Best(parsed.Rows).Quality <= 1:
		return Import{}, fmt.Errorf("%s: no score is above 1; write scores from 0 to 100, not as fractions", name)
	}
	switch {
	case slices.ContainsFunc(parsed.Rows, func(row Row) bool {
		return row.CostPerTask > 0 || row.IndexCost > 0 && row.PriceBlended > 0
	}):
	case slices.ContainsFunc(parsed.Rows, func(row Row) bool { return row.PriceBlended > 0 }):
		parsed.Notes = append(
			parsed.Notes,
			"the table has token prices but no cost per task, so all efforts of a model cost the same and the best one wins",
		)
	default:
		return Import{}, fmt.Errorf("%s: no row has a cost; fill in cost_per_task_usd or price_blended_usd_per_mtok", name)
	}
	return parsed, nil
}

func parseAnyFormat(name string, text []byte) (Import, error) {
	start := bytes.TrimSpace(text[:min(len(text), 4096)])
	switch {
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		return Import{}, fmt.Errorf("%s: unpack it first, for example with gunzip", name)
	case sheet.HasHeader(text, "model", "resolve_rate"), sheet.HasHeader(text, "model", "intelligence"):
	case sheet.HasHeader(text, "instance_id"):
		return parseRampResults(name, text)
	case bytes.HasPrefix(start, []byte("{")), bytes.HasPrefix(start, []byte("/")):
		return parseAAReply(name, text)
	}
	rows, source, err := parseTable(name, text)
	return Import{Source: SourceNamed(source), Rows: rows}, err
}
