// Package suggest finds the name that a user probably meant.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Longer input is no typing slip, and the distance takes quadratic time.
const longestSlip = 200

const slipEdits = 2

// Nearest returns the valid name closest to typed, and the edits between them.
func Nearest(typed string, valid []string) (name string, edits int) {
	typed = strings.ToLower(typed[:min(len(typed), longestSlip)])
	for _, candidate := range valid {
		distance := levenshtein.ComputeDistance(typed, strings.ToLower(candidate))
		if name == "" || distance < edits {
			name, edits = candidate, distance
		}
	}
	return name, edits
}

// Meant returns the valid name that typed is, give or take a typing slip, or "".
func Meant(typed string, valid []string) string {
	if name, edits := Nearest(typed, valid); edits <= slipEdits {
		return name
	}
	return ""
}

// Unknown is the error for a name that is not among the valid ones.
func Unknown(what, typed string, valid []string) error {
	nearest, _ := Nearest(typed, valid)
	switch {
	case len(valid) == 0:
		return fmt.Errorf("unknown %s %.200q; there are none", what, typed)
	case len(valid) <= 7:
		return fmt.Errorf("unknown %s %.200q; did you mean %q? (valid: %s)", what, typed, nearest, strings.Join(valid, ", "))
	}
	return fmt.Errorf("unknown %s %.200q; did you mean %q?", what, typed, nearest)
}
