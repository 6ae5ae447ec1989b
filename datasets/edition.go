// Package datasets holds the benchmark tables that give models their quality and cost, and imports newer ones.
//
// A Source is a publisher, such as Ramp. An Edition is one of its tables at one date, and a Row is one model
// at one effort. Editions differ in their tasks, so scores of two are never compared. Each has its own Scale,
// which says at what score each mode starts. Its cost unit is either dollars per task or a token price.
//
// A Library is the bundled editions together with those that the user has imported. A name that is bare, such
// as "ramp", allows every edition of that source, while "ramp-v2" allows one.
package datasets

import (
	"cmp"
	"io/fs"
	"math"
	"slices"
	"sync"

	"pi-auto/canonical"
	"pi-auto/costs"
	"pi-auto/frontier"
	"pi-auto/model"
)

// A Source is a publisher of benchmark results.
type Source struct {
	Name    string `json:"name"`
	Quality string `json:"quality"`
	Credit  string `json:"credit"`
	Terms   string `json:"terms"`
	// MediumStartsAbove leaves the bound between low and medium to low.
	MediumStartsAbove bool `json:"mediumStartsAbove"`
	// Editions are the bundled ones, oldest first. The first sets the source's scale.
	Editions []Scale `json:"editions"`

	bundled func() []*Edition
}

// A Scale names an edition and says what its scores mean.
type Scale struct {
	Name  string         `json:"name"`
	Date  string         `json:"date"`
	Best  float64        `json:"best"`
	Bands frontier.Bands `json:"bands"`
}

// A Row is one model at one effort. A zero figure is an unknown one.
type Row struct {
	Model        string      `json:"model"`
	Effort       model.Level `json:"effort,omitempty"`
	Quality      float64     `json:"quality"`
	CostPerTask  float64     `json:"costPerTask,omitempty"`
	PriceBlended float64     `json:"priceBlended,omitempty"`
	IndexCost    float64     `json:"indexCost,omitempty"`
	TPS          float64     `json:"tps,omitempty"`
	Coding       float64     `json:"coding,omitempty"`
	Agentic      float64     `json:"agentic,omitempty"`
}

// plausible returns the row with any absurd figure as an unknown one.
func (r Row) plausible() Row {
	r.Quality = min(costs.OrUnknown(r.Quality), 100)
	for _, figure := range []*float64{&r.CostPerTask, &r.PriceBlended, &r.IndexCost, &r.TPS, &r.Coding, &r.Agentic} {
		*figure = costs.OrUnknown(*figure)
	}
	return r
}

// An Edition is one table. Scores of different editions are not comparable.
type Edition struct {
	Scale
	Source   *Source
	Imported bool
	Rows     []Row
	// PerTask is set when cost is dollars per task rather than a token price.
	PerTask bool

	// index is built on first use, as most of a library's editions are never matched.
	index   func() *canonical.Index
	byModel map[string][]Row
	// file is the state of a stored edition's file when it was read.
	file fs.FileInfo
}

// NewEdition makes an edition of rows, with the source's first bands scaled by the best score.
func (s *Source) NewEdition(name, date string, rows []Row) *Edition {
	scale, first := Scale{Name: name, Date: date}, s.Editions[0]
	for _, row := range rows {
		scale.Best = max(scale.Best, row.Quality)
	}
	for mode, start := range first.Bands {
		scale.Bands[mode] = min(math.Round(start*scale.Best/first.Best*10)/10, scale.Best)
	}
	edition := s.edition(scale, rows)
	edition.Imported = true
	return edition
}

func (s *Source) edition(scale Scale, rows []Row) *Edition {
	scale.Bands = s.exactBands(scale)
	edition := &Edition{Scale: scale, Source: s, Rows: rows, byModel: make(map[string][]Row, len(rows))}
	names := make([]string, 0, len(rows))
	for _, row := range rows {
		if edition.byModel[row.Model] == nil {
			names = append(names, row.Model)
		}
		edition.byModel[row.Model] = append(edition.byModel[row.Model], row)
		edition.PerTask = edition.PerTask || row.CostPerTask > 0
	}
	edition.index = sync.OnceValue(func() *canonical.Index { return canonical.NewIndex(names) })
	return edition
}

func (s *Source) exactBands(scale Scale) frontier.Bands {
	if s.MediumStartsAbove {
		scale.Bands[frontier.Medium] = math.Nextafter(scale.Bands[frontier.Medium], math.Inf(1))
	}
	return scale.Bands
}

// Match returns the rows of a model, or of the earlier version that it inherits from.
func (e *Edition) Match(name canonical.Name) (rows []Row, inherited bool) {
	match, ok := e.index().Match(name)
	if !ok {
		return nil, false
	}
	return e.byModel[match.Row], match.Inherited
}

// Predates reports whether the table is older than a model, going by version numbers.
func (e *Edition) Predates(name canonical.Name) bool { return e.index().Predates(name) }

// Cost returns a row's place on the edition's cost axis, or 0 if it is unknown.
func (e *Edition) Cost(row Row) float64 {
	if e.PerTask {
		return row.CostPerTask
	}
	// Every effort has the same token price, but a lower one spends fewer tokens.
	if best := Best(e.byModel[row.Model]); row.IndexCost > 0 && best.IndexCost > row.IndexCost {
		return row.PriceBlended * row.IndexCost / best.IndexCost
	}
	return row.PriceBlended
}

// Spend returns the dollars that a row's measured work cost, or 0 if unknown.
func (e *Edition) Spend(row Row) float64 {
	if e.PerTask {
		return row.CostPerTask
	}
	return row.IndexCost
}

// Worth returns the default price of 100 points of quality in each mode, in the edition's cost unit.
func (e *Edition) Worth() [len(frontier.Modes)]float64 {
	switch {
	case !e.PerTask:
		return [...]float64{50, 75, 100, 200}
	case e.Source.Name == "aa":
		return [...]float64{20, 30, 40, 100}
	}
	return [...]float64{6, 10, 20, 50}
}

// Unit names the cost axis.
func (e *Edition) Unit() string {
	if e.PerTask {
		return "$ per task"
	}
	return "$ per million tokens"
}

// Rescale moves a quality from the scale of the source's first edition to this
// one's. It keeps its mode, which the rounding of the bands alone would not ensure.
func (e *Edition) Rescale(quality float64) float64 {
	first := e.Source.Editions[0]
	if e.Name == first.Name {
		return quality
	}
	bands := e.Source.exactBands(first)
	return e.Bands.Clamp(bands.Mode(quality), quality*e.Best/first.Best)
}

// Best returns the highest-scoring of rows, or the zero Row.
func Best(rows []Row) Row {
	if len(rows) == 0 {
		return Row{}
	}
	return slices.MaxFunc(rows, func(a, b Row) int { return cmp.Compare(a.Quality, b.Quality) })
}
