package chart

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// axes hold the range in view, X as its base-10 logarithm, and the part of the canvas that shows it.
type axes struct {
	low, high XY
	frame     vg.Rectangle
}

func axesFor(marks []Mark, frame vg.Rectangle) axes {
	low, high := XY{math.Inf(1), math.Inf(1)}, XY{math.Inf(-1), math.Inf(-1)}
	for _, mark := range marks {
		low.Y, high.Y = min(low.Y, mark.Y), max(high.Y, mark.Y)
		if mark.X > 0 {
			low.X, high.X = min(low.X, math.Log10(mark.X)), max(high.X, math.Log10(mark.X))
		}
	}
	if low.X > high.X {
		low.X, high.X = 0, 0
	}
	if low.Y > high.Y {
		low.Y, high.Y = 0, 100
	}
	margin := XY{max(0.1*(high.X-low.X), 0.12), max(0.08*(high.Y-low.Y), 1)}
	return axes{XY{low.X - margin.X, low.Y - margin.Y}, XY{high.X + margin.X, high.Y + margin.Y}, frame}
}

// at returns a place on the canvas. A cost of zero lies on the left edge.
func (a axes) at(place XY) vg.Point {
	share := func(value, low, high float64) vg.Length { return vg.Length(min(max((value-low)/(high-low), 0), 1)) }
	size := a.frame.Size()
	across := share(math.Log10(place.X), a.low.X, a.high.X)
	up := share(place.Y, a.low.Y, a.high.Y)
	return a.frame.Min.Add(vg.Point{X: size.X * across, Y: size.Y * up})
}

func (a axes) xTicks() (ticks []float64) {
	multiples := []float64{1, 2, 5}
	if span := a.high.X - a.low.X; span > 4 {
		multiples = []float64{1}
	} else if span < 1 {
		multiples = []float64{1, 1.5, 2, 3, 4, 5, 7}
	}
	for power := math.Floor(a.low.X); power <= a.high.X; power++ {
		for _, multiple := range multiples {
			if at := power + math.Log10(multiple); at >= a.low.X && at <= a.high.X {
				ticks = append(ticks, multiple*math.Pow(10, power))
			}
		}
	}
	return ticks
}

func (a axes) yTicks() (ticks []float64) {
	step := 1.0
	for _, wider := range []float64{2, 5, 10, 20} {
		if (a.high.Y-a.low.Y)/step > 9 {
			step = wider
		}
	}
	for tick := math.Ceil(max(a.low.Y, 0)/step) * step; tick <= min(a.high.Y, 100); tick += step {
		ticks = append(ticks, tick)
	}
	return ticks
}
