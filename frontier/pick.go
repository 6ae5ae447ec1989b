package frontier

import "math"

// An Aim says what to pick from a frontier.
type Aim struct {
	Mode Mode
	// Floor is the least quality wanted inside the mode.
	Floor float64
	// Willingness is the most extra cost to pay for each extra point of quality.
	Willingness float64
}

// Rule names the step that settled a pick.
type Rule uint8

// The rules, in the order that Pick tries them.
const (
	ReachesFloor Rule = iota
	BestOfMode
	WorthUpgrade
	BorrowedStronger
	BestThereIs
)

// Pick returns the point that meets aim on a frontier, which must not be empty.
func Pick(frontier []Point, aim Aim) (Point, Rule) {
	start := 0
	for start < len(frontier) && frontier[start].Mode < aim.Mode {
		start++
	}
	switch {
	case start == len(frontier):
		return frontier[start-1], BestThereIs
	case frontier[start].Mode > aim.Mode:
		return frontier[start], BorrowedStronger
	}
	end := start
	for end < len(frontier) && frontier[end].Mode == aim.Mode {
		end++
	}
	inMode := frontier[start:end]

	pick, rule := Reaching(inMode, aim.Floor), ReachesFloor
	if pick.Quality < aim.Floor {
		rule = BestOfMode
	}
	for _, point := range inMode[1:] {
		if point.Quality > pick.Quality && Premium(inMode[0], point) <= aim.Willingness+roundingSlack {
			pick, rule = point, WorthUpgrade
		}
	}
	return pick, rule
}

// A premium that equals the willingness on paper must count as within it.
const roundingSlack = 1e-12

// Reaching returns the cheapest point of a frontier with at least that quality, else the best.
func Reaching(frontier []Point, quality float64) Point {
	for _, point := range frontier {
		if point.Quality >= quality {
			return point
		}
	}
	return frontier[len(frontier)-1]
}

// Premium is the extra cost of stronger for each extra point of quality over base.
func Premium(base, stronger Point) float64 {
	return (stronger.Cost - base.Cost) / (stronger.Quality - base.Quality)
}

// BestValue returns the index of the point whose quality, at worth for 100 points, most exceeds its cost.
// It is -1 if no point has a price.
func BestValue(frontier []Point, worth float64) int {
	best, most := -1, math.Inf(-1)
	for i, point := range frontier {
		if value := point.Quality/100*worth - point.Cost; value > most {
			best, most = i, value
		}
	}
	return best
}
