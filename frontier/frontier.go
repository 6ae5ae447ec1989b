package frontier

import (
	"cmp"
	"math"
)

// A Point is something that can be picked.
type Point struct {
	Quality float64
	// Cost is +Inf when the price is unknown.
	Cost float64
	// Index is the caller's number for the point. The lower one wins a tie.
	Index int32
	Mode  Mode
}

// Priced reports whether the point's cost is known.
func (p Point) Priced() bool { return !math.IsInf(p.Cost, 1) }

// Compare orders points for Of: the cheapest first, then the best.
func Compare(a, b Point) int {
	return cmp.Or(cmp.Compare(a.Cost, b.Cost), cmp.Compare(b.Quality, a.Quality), cmp.Compare(a.Index, b.Index))
}

// Of appends to buffer the frontier of the usable points, cheapest first.
// The points must be sorted by Compare.
func Of(buffer, sorted []Point, usable func(Point) bool) []Point {
	best := Point{Quality: math.Inf(-1)}
	for _, point := range sorted {
		if point.Quality <= best.Quality {
			continue
		}
		// An unknown price loses to every known one in its mode.
		if !point.Priced() && len(buffer) > 0 && point.Mode == best.Mode {
			continue
		}
		if usable(point) {
			buffer, best = append(buffer, point), point
		}
	}
	return buffer
}
