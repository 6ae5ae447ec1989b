package canonical

import (
	"strconv"
	"strings"
)

// An Index matches models to the names in one benchmark table.
type Index struct {
	rows     map[string]string // by exact and by common name
	families map[family][]release
}

// A family is the releases that differ only in their minor version.
type family struct{ before, major, after string }

type release struct {
	minor float64
	row   string
}

// A Match is the table's name for a model.
type Match struct {
	Row string
	// Inherited is set when the row is that of an earlier minor version.
	Inherited bool
}

// NewIndex indexes a table's model names.
func NewIndex(rows []string) *Index {
	index := &Index{make(map[string]string, 2*len(rows)), make(map[family][]release, len(rows))}
	for _, row := range rows {
		common := NameOf("", row).Common
		if _, taken := index.rows[common]; !taken {
			index.rows[common] = row
		}
		index.rows[row] = row
		if family, minor, ok := splitVersion(common); ok {
			index.families[family] = append(index.families[family], release{minor, row})
		}
	}
	return index
}

// Match returns the row for a model, if it has one.
func (x *Index) Match(name Name) (Match, bool) {
	forms := []string{name.ID, name.Common}
	if name.Own != name.Common {
		forms = []string{name.Own, name.ID, name.Common}
	}
	for _, form := range forms {
		if row, ok := x.rows[form]; ok {
			return Match{Row: row}, true
		}
	}
	family, minor, _ := splitVersion(name.Own)
	newest := release{minor: -1}
	for _, earlier := range x.families[family] {
		if earlier.minor < minor && earlier.minor > newest.minor {
			newest = earlier
		}
	}
	return Match{Row: newest.row, Inherited: true}, newest.row != ""
}

// Minor returns the minor version as a decimal fraction, so 4.20 is older than 4.7.
func (n Name) Minor() float64 {
	_, minor, _ := splitVersion(n.Own)
	return minor
}

// splitVersion takes the first number in a normalised name as its version.
func splitVersion(name string) (family, float64, bool) {
	start := firstDigit(name)
	if start < 0 {
		return family{}, 0, false
	}
	after := afterDigits(name[start:])
	found := family{name[:start], name[start : len(name)-len(after)], after}
	if rest, ok := strings.CutPrefix(after, "-"); ok {
		// More digits are a date, and "32b" is a size.
		if word, _, _ := strings.Cut(rest, "-"); isNumber(word) && len(word) <= 2 {
			found.after = rest[len(word):]
			minor, err := strconv.ParseFloat("0."+word, 64)
			return found, minor, err == nil
		}
	}
	return found, 0, true
}

// version returns a name's line, such as "gpt-" or "claude-opus-", and its version as a decimal.
func version(name string) (line string, number float64, ok bool) {
	family, minor, ok := splitVersion(name)
	major, _ := strconv.ParseFloat(family.major, 64)
	// In "gpt-oss-120b" the number is a size.
	return family.before, major + minor, ok && (family.after == "" || family.after[0] == '-')
}

// NewerThan reports whether the name has a later version than another of the same brand.
func (n Name) NewerThan(other Name) bool {
	line, number, ok := version(n.Own)
	otherLine, otherNumber, otherOK := version(other.Own)
	brand, _, _ := strings.Cut(line, "-")
	otherBrand, _, _ := strings.Cut(otherLine, "-")
	return ok && otherOK && brand == otherBrand && number > otherNumber
}

// Predates reports whether a model is of a line that the table has, in a later version than any there.
func (x *Index) Predates(name Name) bool {
	line, number, ok := version(name.Own)
	known := false
	for row := range x.rows {
		if rowLine, rowNumber, versioned := version(Normalize(row)); versioned && rowLine == line {
			known, ok = true, ok && number > rowNumber
		}
	}
	return known && ok
}
