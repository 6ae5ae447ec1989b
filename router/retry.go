package router

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"pi-auto/frontier"
	"pi-auto/model"
	"pi-auto/transcript"
)

var retryGoal = Goal{Mode: frontier.Ultra, Kind: bestValueOfMode}

// hasTried returns a test for the points of the models whose tries were turned down. A model fails in much the same
// way whoever serves it.
func (r *Router) hasTried(rejected []transcript.Try) func(*Point) bool {
	var rows []string
	for _, try := range rejected {
		rows = append(rows, r.endpointOf(try.Model).row)
	}
	return func(point *Point) bool { return slices.Contains(rows, point.row) }
}

// untried narrows a need to the other models.
func (r *Router) untried(need Need, rejected []transcript.Try) Need {
	hasTried := r.hasTried(rejected)
	return need.And(func(point *Point) bool { return !hasTried(point) })
}

// decideRetry picks for a turn whose earlier tries the user has turned down. They have shown that it is hard,
// so quality has ultra's worth.
func (r *Router) decideRetry(request *Request, need *Need, d *Decision) error {
	untried, tried := r.untried(*need, request.Rejected), need.And(r.hasTried(request.Rejected))
	least, _ := d.State.pinnedMode()
	inMode := untried.And(func(point *Point) bool { return point.Mode >= least && need.MetBy(point.Endpoint) })
	choice, ok := r.Choose(&inMode, retryGoal)
	if !ok {
		choice, ok = r.Choose(&untried, retryGoal)
	}
	if ok && need.obstacles(choice.Endpoint)&^(smallWindow|coolingDown) == 0 {
		d.Choice, d.Cause, d.State.Retried = Choice{Route: choice.Route, How: asNextTry}, retried, true
		r.preferEffort(&tried, request.Rejected, d)
		return nil
	}
	withRoom := tried.And(func(point *Point) bool {
		return point.Levels.Clamp(model.Max) > highestTried(request.Rejected, point.Key, point.Effort)
	})
	if d.Choice, ok = r.Choose(&withRoom, retryGoal); !ok {
		d.Choice, ok = r.Choose(&tried, retryGoal)
	}
	if !ok {
		return r.NoneFor(need)
	}
	d.How = withMoreEffort
	return d.tryHarder(request.Rejected)
}

// Another model rescues about this many more failures in 100 than an equally rated one does of its own.
const freshEyes = 9

// preferEffort keeps a model that has tried, where a measured higher effort is far better than any other model.
func (r *Router) preferEffort(tried *Need, rejected []transcript.Try, d *Decision) {
	better := tried.And(func(point *Point) bool {
		highest := highestTried(rejected, point.Key, point.Effort)
		higher := highest != model.NoLevel && point.Effort > highest
		return higher && point.Quality > d.Quality+freshEyes && tried.MetBy(point.Endpoint)
	})
	if choice, ok := r.Choose(&better, retryGoal); ok {
		d.Choice = Choice{Route: choice.Route, How: withMoreEffort}
	}
}

// highestTried is NoLevel for a model that has not tried. A try with no level counts as the usual one.
func highestTried(rejected []transcript.Try, key string, usual model.Level) (highest model.Level) {
	for _, try := range rejected {
		if try.Model == key {
			highest = max(highest, cmp.Or(try.Level, usual))
		}
	}
	return highest
}

// tryHarder keeps the decision's model, at the next level above every one that it has tried.
func (d *Decision) tryHarder(rejected []transcript.Try) error {
	highest := highestTried(rejected, d.Key, d.usualLevel())
	d.Cause, d.State.Retried = retried, true
	if highest == model.NoLevel {
		return nil
	}
	for level := highest + 1; level <= model.Max; level++ {
		if d.Levels.Has(level) {
			d.State.Effort = level
			return nil
		}
	}
	if d.How == Named {
		return errors.New(d.Key + " has tried at its highest effort, and a retry never leaves a model that you named")
	}
	return errors.New("every model has tried this turn, and " + d.Key + " has no higher effort")
}

// endpointOf returns a model of the pool, or one that has since left it.
func (r *Router) endpointOf(key string) *Endpoint {
	if e := r.byKey[key]; e != nil {
		return e
	}
	provider, id, _ := strings.Cut(key, "/")
	return r.Rate(model.Model{Provider: provider, ID: id})
}

// usualLevel is the one that a try with no level is taken to have had: the lowest that the router would pick.
func (d *Decision) usualLevel() model.Level {
	if len(d.points) > 0 {
		return cmp.Or(d.points[0].Effort, d.Level)
	}
	return d.Level
}
