package router

import (
	"fmt"
	"math"
	"slices"
	"time"

	"pi-auto/frontier"
)

// Alternatives says what the next cheaper and the next stronger point would do in place of a pick.
func (r *Router) Alternatives(need *Need, pick *Point) (phrases []string) {
	front := r.pointsOf(r.frontierOf(nil, need, need.servedBy))
	at := slices.Index(front, pick)
	for _, neighbour := range []int{at - 1, at + 1} {
		if at >= 0 && neighbour >= 0 && neighbour < len(front) && !math.IsInf(front[neighbour].Cost(need.Now), 1) {
			phrases = append(phrases, r.Tradeoff(pick, front[neighbour], need.Now))
		}
	}
	return phrases
}

// Tradeoff says in money and outcomes what another point would do in place of a pick.
func (r *Router) Tradeoff(pick, other *Point, now time.Time) string {
	extra, gain := other.Cost(now)-pick.Cost(now), other.Quality-pick.Quality
	unit := "a task"
	if !r.Edition.PerTask {
		unit = "a million tokens"
	}
	money := fmt.Sprintf("cost $%.2f more %s", extra, unit)
	if extra < 0 {
		money = fmt.Sprintf("save $%.2f %s", -extra, unit)
	}
	size, better, worse := fmt.Sprintf("%.0f", math.Abs(gain)), "fail %s fewer in 100", "fail %s more in 100"
	if math.Abs(gain) < 2 {
		size = fmt.Sprintf("%.1f", math.Abs(gain))
	}
	if r.Edition.Source.Name == "aa" {
		better, worse = "score %s points higher", "score %s points lower"
	}
	if gain < 0 {
		better = worse
	}
	return fmt.Sprintf("%s would %s and %s", other.Ref(), money, fmt.Sprintf(better, size))
}

// Superseded says which of the models that the config names are beaten by a newer one in the pool.
func (r *Router) Superseded(now time.Time) (notes []string) {
	for mode, named := range r.modeRoutes {
		if named.Point == nil {
			continue
		}
		for _, point := range r.Frontier(now) {
			if point.Quality >= named.Quality && point.Cost(now) <= named.Cost(now) && point.name.NewerThan(named.name) {
				notes = append(notes, fmt.Sprintf("modeModels.%s names %s, but the newer %s is as good and no dearer",
					frontier.Modes[mode], named.Key, point.Key))
				break
			}
		}
	}
	return notes
}

// NewerThanTable lists the allowed models that have no score because they came out after the edition.
func (r *Router) NewerThanTable() (keys []string) {
	for _, e := range r.Endpoints {
		if len(e.points) == 0 && e.automatic() && r.Edition.Predates(e.name) {
			keys = append(keys, e.Key)
		}
	}
	slices.Sort(keys)
	return keys
}
