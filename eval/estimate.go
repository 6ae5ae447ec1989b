package eval

import (
	"math"

	"pi-auto/frontier"
	"pi-auto/router"
)

// An estimator turns benchmark scores into the quality of recorded turns.
type estimator struct {
	// hardness is that of each turn, next to a benchmark task.
	hardness []float64
	recovery recovery
}

// A recovery says how much of the gap between a weak and a strong model a turn closes by using both. The
// figures are those of published runs that changed model inside a task.
type recovery struct {
	// handedDown is the least that a turn recovers when the strong model has made its first edit.
	handedDown float64
	// movedUp multiplies the strong model's share of the requests. It inherits the weak one's wrong turns.
	movedUp float64
}

var (
	usualRecovery    = recovery{handedDown: 0.7, movedUp: 0.75}
	cautiousRecovery = recovery{handedDown: 0.5, movedUp: 0.5}
)

func (p *Replay) estimator(slope float64, r recovery) *estimator {
	var byLength [frontier.TaskRequests + 1]float64
	for length := range byLength {
		byLength[length] = math.Pow(float64(length)/frontier.TaskRequests, slope)
	}
	hardness := make([]float64, len(p.turns))
	for i, t := range p.turns {
		hardness[i] = byLength[min(t.length, frontier.TaskRequests)]
	}
	return &estimator{hardness, r}
}

// A mix is the rated requests of one turn, under one policy.
type mix struct {
	// sum, weak and strong are of the requests' own estimates.
	requests, sum, weak, strong float64
	last                        *router.Point
	latest                      float64
	movedUp                     bool
}

func (m *mix) add(point *router.Point, hardness float64) {
	if point != m.last {
		m.latest = frontier.Estimate(point.Quality, hardness)
		if m.last == nil {
			m.weak, m.strong = m.latest, m.latest
		} else if point.Endpoint != m.last.Endpoint && point.Quality > m.last.Quality {
			m.movedUp = true
		}
		m.last, m.weak, m.strong = point, min(m.weak, m.latest), max(m.strong, m.latest)
	}
	m.requests++
	m.sum += m.latest
}

// quality returns the turn's estimate, summed over its requests.
func (m *mix) quality(r recovery, handedDown bool) float64 {
	gap := m.strong - m.weak
	if gap == 0 {
		return m.sum
	}
	share := (m.sum/m.requests - m.weak) / gap
	switch {
	case m.movedUp:
		share *= r.movedUp
	case handedDown:
		share = max(share, r.handedDown)
	}
	return m.requests * (m.weak + share*gap)
}
