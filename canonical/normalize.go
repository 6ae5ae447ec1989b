// Package canonical finds the benchmark's name for a provider's model id.
//
// One model goes by many ids: a gateway adds a prefix, a cloud adds a region and a revision, and a maker adds
// a date. Normalize removes whatever does not change the model. A Name holds the forms of one id, with aliases
// for those that no rule covers. An Index looks a Name up among the rows of one table.
//
// Names match whole, never by substring: gpt-5.5-pro is not gpt-5.5. The one exception is a minor version that
// has no row, which inherits the row of the newest earlier one. Its Match says so.
package canonical

import (
	"strings"
)

// Normalize removes from a model id what does not change the model: case,
// gateway and region prefixes, hosting tags, full dates, revisions, and the
// choice of word order and of separator between digits.
func Normalize(id string) string {
	name := strings.ToLower(strings.TrimSpace(id))
	name = name[strings.LastIndexByte(name, '/')+1:]
	if at := strings.IndexByte(name, '@'); at > 0 {
		name = name[:at]
	}
	name, hosted := cutCloudPrefix(cutHosting(name))
	return inUsualOrder(withDashes(cutDate(cutRevision(name, hosted))))
}

// withDashes puts a dash for any separator between digits.
func withDashes(name string) string {
	var unified []byte
	for i := 1; i < len(name)-1; i++ {
		// Fireworks writes "p" for the dot.
		if (name[i] == '.' || name[i] == 'p') && isDigit(name[i-1]) && isDigit(name[i+1]) {
			if unified == nil {
				unified = []byte(name)
			}
			unified[i] = '-'
		}
	}
	if unified != nil {
		return string(unified)
	}
	return name
}

// cutCloudPrefix removes words such as "eu.anthropic." from the front.
func cutCloudPrefix(name string) (string, bool) {
	hosted := false
	for {
		word, rest, found := strings.Cut(name, ".")
		if !found || rest == "" || firstDigit(word) >= 0 {
			return name, hosted
		}
		// In "deepseek.v3.2" the maker is also the start of the model's name.
		if len(rest) > 1 && (rest[0] == 'v' || rest[0] == 'r') && isDigit(rest[1]) {
			return word + "-" + rest, true
		}
		name, hosted = rest, true
	}
}

// cutRevision removes "-v1:0" and "-1:0", and "-v1" where a cloud host added
// it: elsewhere, as in "deepseek-v3", that is the model's version.
func cutRevision(name string, hosted bool) string {
	dash := strings.LastIndexByte(name, '-')
	if dash <= 0 {
		return name
	}
	number, minor, hasMinor := strings.Cut(strings.TrimPrefix(name[dash+1:], "v"), ":")
	if hasMinor && isNumber(number) && isNumber(minor) ||
		hosted && name[dash:] == "-v1" && firstDigit(name[:dash]) >= 0 {
		return name[:dash]
	}
	return name
}

// cutDate removes a full date. A short one such as "-0731" marks a model of its own.
func cutDate(name string) string {
	for _, shape := range [...]string{"-20######", "-20##-##-##"} {
		if start := len(name) - len(shape); start > 0 && hasShape(name[start:], shape) {
			return name[:start]
		}
	}
	return name
}

func hasShape(text, shape string) bool {
	for i := range len(shape) {
		if shape[i] == '#' && !isDigit(text[i]) || shape[i] != '#' && text[i] != shape[i] {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNumber(text string) bool { return text != "" && afterDigits(text) == "" }

// The functions of package strings would build a set of the digits at each call.
func firstDigit(text string) int {
	for i := range len(text) {
		if isDigit(text[i]) {
			return i
		}
	}
	return -1
}

func afterDigits(text string) string {
	for text != "" && isDigit(text[0]) {
		text = text[1:]
	}
	return text
}
