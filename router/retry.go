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

// decideRetry picks for a turn whose earlier tries the user has turned down. They have shown that it is hard,
// so quality has ultra's worth, and a model fails in much the same way whoever serves it.
func (r *Router) decideRetry(request *Request, need *Need, d *Decision) error {
	var rows []string
	for _, try := range request.Rejected {
		rows = append(rows, r.endpointOf(try.Model).row)
	}
	untried := need.And(func(point *Point) bool { return !slices.Contains(rows, point.row) })
	choice, ok := r.Choose(&untried, Goal{Mode: frontier.Ultra, Kind: bestValueOfMode})
	if ok && need.obstacles(choice.Endpoint)&^(smallWindow|coolingDown) == 0 {
		d.Choice, d.Cause, d.State.Retried = Choice{Route: choice.Route, How: asNextTry}, retried, true
		return nil
	}
	tried := need.And(func(point *Point) bool { return slices.Contains(rows, point.row) })
	withRoom := tried.And(func(point *Point) bool {
		return point.Levels.Clamp(model.Max) > highestTried(request.Rejected, point.Key, point.Effort)
	})
	if d.Choice, ok = r.Choose(&withRoom, Goal{Mode: frontier.Ultra, Kind: bestValueOfMode}); !ok {
		d.Choice, ok = r.Choose(&tried, Goal{Mode: frontier.Ultra, Kind: bestValueOfMode})
	}
	if !ok {
		return r.NoneFor(need)
	}
	d.How = withMoreEffort
	return d.tryHarder(request.Rejected)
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
	highest := highestTried(rejected, d.Key, d.Level)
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
