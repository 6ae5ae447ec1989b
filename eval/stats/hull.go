package stats

import (
	"cmp"
	"math"
	"slices"

	"pi-auto/internal/figure"
)

// A Spot is a place on the cost-quality plane.
type Spot struct {
	Cost    float64 `json:"cost"`
	Quality float64 `json:"quality"`
}

// A Hull is the cheapest mixes of some fixed points, from the cheapest point to the best.
type Hull []Spot

// Rounding is about how much sums of the same requests in another order differ.
const Rounding = 1e-9

// HullOf returns the hull of some spots, which it reorders.
func HullOf(spots []Spot) Hull {
	cheapestFirst := func(a, b Spot) int {
		return cmp.Or(cmp.Compare(a.Cost, b.Cost), cmp.Compare(b.Quality, a.Quality))
	}
	slices.SortFunc(spots, cheapestFirst)
	hull := slices.Grow(Hull(nil), len(spots))
	for _, spot := range spots {
		if len(hull) > 0 && spot.Quality <= hull[len(hull)-1].Quality {
			continue
		}
		for n := len(hull); n >= 2 && mixCost(hull[n-2], spot, hull[n-1].Quality) <= hull[n-1].Cost; n-- {
			hull = hull[:n-1]
		}
		hull = append(hull, spot)
	}
	return hull
}

func mixCost(weaker, stronger Spot, quality float64) float64 {
	return weaker.Cost + (stronger.Cost-weaker.Cost)*(quality-weaker.Quality)/(stronger.Quality-weaker.Quality)
}

// Overpay returns a spot's cost over that of the cheapest mix with at least its
// quality. It is unknown where no mix is as good.
func (h Hull) Overpay(spot Spot) figure.Figure {
	for i, corner := range h {
		switch {
		case spot.Quality > corner.Quality+Rounding || math.IsNaN(spot.Quality):
		case i == 0:
			return figure.Figure(spot.Cost / corner.Cost)
		default:
			return figure.Figure(spot.Cost / mixCost(h[i-1], corner, spot.Quality))
		}
	}
	return figure.Unknown
}
