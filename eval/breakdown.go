package eval

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"pi-auto/costs"
	"pi-auto/frontier"
)

const dearestShown = 5

// A Breakdown shows where the router's requests and dollars go.
type Breakdown struct {
	Modes  []Share `json:"modes"`
	Models []Share `json:"models"`
	// Switches counts changes of point; SwitchCost is the cache writes that they caused.
	Switches     int        `json:"switches"`
	SwitchCost   float64    `json:"switchCost"`
	DearestTurns []TurnCost `json:"dearestTurns"`
	// UnpricedRequests counts those that go to a model with no known price.
	UnpricedRequests int `json:"unpricedRequests"`
}

// A Share is the part of the work that one mode or model gets.
type Share struct {
	Name     string  `json:"name"`
	Requests int     `json:"requests"`
	Cost     float64 `json:"cost"`
}

// A TurnCost is one turn under the router.
type TurnCost struct {
	File     string  `json:"file"`
	Line     int     `json:"line"`
	Requests int     `json:"requests"`
	Cost     float64 `json:"cost"`
}

// A TraceRow is one request under the router.
type TraceRow struct {
	File          string  `csv:"file"`
	Line          int     `csv:"line"`
	Model         string  `csv:"model"`
	ThinkingLevel string  `csv:"thinking_level"`
	Mode          string  `csv:"mode"`
	Score         float64 `csv:"score"`
	Cost          float64 `csv:"cost"`
}

func (p *Replay) breakdown(n *Picks) Breakdown {
	var b Breakdown
	byRoute, byTurn := make([]Share, len(n.routes)), make([]float64, len(p.turns))
	previous := -1
	p.walk(n, func(i int, route *picked, use cacheUse) {
		s, before := &p.steps[i], previous
		if previous = i; !s.counts {
			return
		}
		cost := p.cost(s, route, use)
		byRoute[n.numberAt[i]].Requests++
		byRoute[n.numberAt[i]].Cost += cost
		byTurn[s.turn] += cost
		if before >= 0 && p.steps[before].log == s.log &&
			(n.at(before).Endpoint != route.Endpoint || n.at(before).Level != route.Level) {
			left := costs.Cache{Tokens: p.steps[before].Usage.Prompt(), At: p.steps[before].Time}
			b.Switches++
			lifetime := route.Retention(s.LongCache || p.router.Config.Host.LongCache).Lifetime
			use.hit = max(use.hit, left.Hit(s.Usage.Prompt(), s.Time, lifetime))
			b.SwitchCost += cost - p.cost(s, route, use)
		}
	})

	b.Modes = make([]Share, len(frontier.Modes))
	for _, mode := range frontier.Modes {
		b.Modes[mode].Name = mode.String()
	}
	byModel := map[string]Share{}
	for i, share := range byRoute {
		route := n.routes[i]
		if route.Rated() {
			b.Modes[route.Mode] = share.plus(b.Modes[route.Mode], route.Mode.String())
		}
		if share.Requests > 0 {
			byModel[route.String()] = share.plus(byModel[route.String()], route.String())
		}
		if !route.Priced {
			b.UnpricedRequests += share.Requests
		}
	}
	b.Models = slices.SortedFunc(
		maps.Values(byModel),
		func(a, b Share) int { return cmp.Or(b.Requests-a.Requests, strings.Compare(a.Name, b.Name)) },
	)
	b.DearestTurns = p.dearest(byTurn)
	return b
}

func (s Share) plus(other Share, name string) Share {
	return Share{name, s.Requests + other.Requests, s.Cost + other.Cost}
}

func (p *Replay) dearest(byTurn []float64) []TurnCost {
	var dearest []TurnCost
	for i, t := range p.turns {
		at := len(dearest)
		for at > 0 && dearest[at-1].Cost < byTurn[i] {
			at--
		}
		if t.counted > 0 && at < dearestShown {
			dearest = slices.Insert(
				dearest,
				at,
				TurnCost{p.logs[t.log].file.Path, max(int(t.line), 1), int(t.counted), byTurn[i]},
			)
			dearest = dearest[:min(len(dearest), dearestShown)]
		}
	}
	return dearest
}

func (p *Replay) trace(n *Picks, scores []float64) []TraceRow {
	rows := make([]TraceRow, 0, p.totals.Requests)
	p.walk(n, func(i int, route *picked, use cacheUse) {
		if s := &p.steps[i]; s.counts {
			rows = append(rows, TraceRow{
				p.logs[s.log].file.Path,
				int(s.Line),
				route.Key,
				route.Level.String(),
				route.ModeName(),
				scores[i],
				p.cost(s, route, use),
			})
		}
	})
	return rows
}
