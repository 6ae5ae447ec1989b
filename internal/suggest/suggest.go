// Package suggest finds the name that a user probably meant.
//
// It suggests a name only for a typing slip. A name that is merely the nearest would mislead.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	// Longer input is no typing slip, and the distance takes quadratic time.
	longestSlip = 200
	// Two edits turn a shorter name into another word, as "big" into "mid".
	longName = 6
	// A longer list of valid names is more noise than help.
	mostListed = 16
)

// Meant returns the valid name that typed is, give or take a typing slip, or "".
func Meant(typed string, valid []string) (name string) {
	if len(typed) > longestSlip {
		return ""
	}
	typed = strings.ToLower(typed)
	fewest := 0
	for _, candidate := range valid {
		if edits, ok := slip(typed, strings.ToLower(candidate)); ok && (name == "" || edits < fewest) {
			name, fewest = candidate, edits
		}
	}
	return name
}

// slip reports whether typed can be a mistyping of name, and in how many edits.
// Each part of a "provider/id" is judged alone, so that a long one lends the other no slack.
func slip(typed, name string) (edits int, ok bool) {
	typedHead, typedRest, typedParts := strings.Cut(typed, "/")
	head, rest, parts := strings.Cut(name, "/")
	if typedParts && parts {
		headEdits, headOK := slip(typedHead, head)
		restEdits, restOK := slip(typedRest, rest)
		return headEdits + restEdits, headOK && restOK && headEdits+restEdits <= 2
	}
	edits = levenshtein.ComputeDistance(typed, name)
	if edits == 2 {
		return edits, len(name) >= longName || sameLetters(typed, name)
	}
	return edits, edits < 2 && edits < len(name)
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// Hint returns "; did you mean …?" if typed is a slip for a valid name, and otherwise "".
func Hint(typed string, valid []string) string {
	if name := Meant(typed, valid); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return ""
}

// Unknown is the error for a name that is not among the valid ones.
func Unknown(what, typed string, valid []string) error {
	help := Hint(typed, valid)
	switch {
	case len(valid) == 0:
		help = "; there are none"
	case len(valid) <= mostListed && help == "":
		help = " (valid: " + strings.Join(valid, ", ") + ")"
	}
	return fmt.Errorf("unknown %s %.200q%s", what, typed, help)
}
