package router

import (
	"slices"

	"pi-auto/classifier"
	"pi-auto/frontier"
)

// bestSuited re-ranks the usable points of base's mode for a kind of work.
func (r *Router) bestSuited(need *Need, work classifier.Work, base *Point, usable func(*Point) bool) *Point {
	if work == classifier.Frontier {
		return base
	}
	var inMode, tagged []*Point
	for _, ranked := range r.ranked(need.Now) {
		if point := r.Points[ranked.Index]; point.Mode == base.Mode && (ranked.Priced() || point == base) &&
			usable(point) && need.onItsSide(point.Endpoint) {
			inMode = append(inMode, point)
			if slices.Contains(point.Override.SuitedTo, work) {
				tagged = append(tagged, point)
			}
		}
	}
	if len(tagged) > 0 {
		if inMode = tagged; !slices.Contains(tagged, base) {
			base = tagged[0]
		}
	}
	figure := func(point *Point) frontier.Point {
		return frontier.Point{Quality: point.figureFor(work), Cost: point.Cost(need.Now) * need.scarcity(point.Endpoint)}
	}
	best := base
	if base.figureFor(work) == 0 {
		return base
	}
	for _, point := range inMode {
		// Nearly every turn is coder or deep work, so a better score must still be worth its price.
		affordable := work == classifier.Fast || frontier.Premium(figure(base), figure(point)) <= r.willingness[base.Mode]
		if point.figureFor(work) > best.figureFor(work) && affordable {
			best = point
		}
	}
	return best
}

func (p *Point) figureFor(work classifier.Work) float64 {
	switch work {
	case classifier.Fast:
		return p.TPS
	case classifier.Coder:
		return p.Scores.Coding
	case classifier.Deep:
		return p.Scores.Agentic
	}
	return 0
}
