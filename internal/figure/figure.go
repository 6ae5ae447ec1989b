// Package figure has a number that may be unknown.
//
// An unknown Figure is NaN, so whatever is computed from it is unknown too. In JSON it is null.
package figure

import (
	"encoding/json"
	"math"
)

// A Figure is a number that may be unknown, which is NaN here and null in JSON.
type Figure float64

// Unknown is the figure that could not be found.
var Unknown = Figure(math.NaN())

// Known reports whether the figure is a number.
func (f Figure) Known() bool { return !math.IsNaN(float64(f)) && !math.IsInf(float64(f), 0) }

// MarshalJSON writes null for an unknown figure.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Known() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}
