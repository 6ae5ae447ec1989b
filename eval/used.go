package eval

import (
	"slices"

	"pi-auto/eval/stats"
	"pi-auto/internal/figure"
)

// Used sets the router beside the models that really answered. Both qualities are of the same requests: those
// that have a score under each. So a model that the edition lacks narrows the comparison, and does not tilt it.
type Used struct {
	// Unscored and Unpriced count the requests whose recorded model has no score, or no known price.
	Unscored int `json:"unscored"`
	Unpriced int `json:"unpriced"`
	// Cost is theirs with the warming that the agent would give them now, which is no merit of the router's.
	Cost figure.Figure `json:"cost"`
	// Compared counts the requests that the qualities are of.
	Compared      int           `json:"compared"`
	Quality       figure.Figure `json:"quality"`
	RouterQuality figure.Figure `json:"routerQuality"`
}

func (p *Replay) used(routed *Picks) Used {
	var u Used
	for i := range p.steps {
		if !p.steps[i].counts {
			continue
		}
		recorded := p.recorded.at(i)
		if !recorded.Priced {
			u.Unpriced++
		}
		if !recorded.Rated() {
			u.Unscored++
		} else if routed.at(i).Rated() {
			u.Compared++
		}
	}
	warmed := *p.recorded
	warmed.asRecorded = false
	u.Cost = figure.Figure((&stats.Contender{Tally: p.Tally(&warmed)}).Whole().Cost)
	u.Quality = p.qualityWhereRated(p.recorded, routed)
	u.RouterQuality = p.qualityWhereRated(routed, p.recorded)
	return u
}

// qualityWhereRated returns the quality of some picks on the requests at which the others have a score too.
func (p *Replay) qualityWhereRated(n, others *Picks) figure.Figure {
	shared := p.newPicks()
	shared.handedDown = slices.Clone(n.handedDown)
	for i := range p.steps {
		route := n.at(i)
		if other := others.at(i); !other.Rated() {
			route = other // a tally leaves a route with no score out of its quality
		}
		shared.set(i, route.Route)
	}
	whole := stats.Contender{Tally: p.Tally(shared)}
	return figure.Figure(whole.Whole().Quality)
}
