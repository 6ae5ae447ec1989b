package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pi-auto/conversation"
	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/figure"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/quota"
)

// A Status is the setup in force.
type Status struct {
	ConfigFiles []string   `json:"configFiles"`
	Pool        PoolStatus `json:"pool"`
	Source      string     `json:"source"`
	SourceDate  string     `json:"sourceDate"`
	AgeDays     int        `json:"sourceAgeDays"`
	// Usual is where an ordinary turn goes. It is null when nothing can be picked.
	Usual     *conversation.Priced           `json:"usual"`
	Modes     map[string]conversation.Priced `json:"modes"`
	Cooldowns quota.Cooldowns                `json:"cooldowns"`
	Plans     []PlanWindow                   `json:"plans"`
	Budget    []BudgetUse                    `json:"budget"`
	Problems  []string                       `json:"problems"`

	router *router.Router
	now    time.Time
	need   router.Need
	usual  router.Route
}

// PoolStatus says what the pool is.
type PoolStatus struct {
	Origin    string   `json:"origin"`
	Models    int      `json:"models"`
	Providers []string `json:"providers"`
}

// StatusOf describes a router. Each mode's pick is that of a turn pinned to it.
func StatusOf(r *router.Router, need router.Need, configFiles []string, origin string, problems []string) *Status {
	providers := map[string]bool{}
	for _, e := range r.Endpoints {
		providers[e.Model.Provider] = true
	}
	s := &Status{
		ConfigFiles: append([]string{}, configFiles...),
		Pool:        PoolStatus{origin, len(r.Endpoints), slices.Sorted(maps.Keys(providers))},
		Source:      r.Edition.Name,
		SourceDate:  r.Edition.Date,
		AgeDays:     ageInDays(r.Edition.Date, need.Now),
		Modes:       map[string]conversation.Priced{},
		Cooldowns:   need.Cooldowns.Active(need.Now),
		Problems:    append([]string{}, problems...),
		router:      r,
		now:         need.Now,
		need:        need,
	}
	s.Plans, s.Budget = fundsJSON(need.Funds, need.Now)
	pick := func(pin difficulty.Pin) (router.Decision, error) {
		request := router.Request{Now: need.Now, Thinking: need.Thinking, Pin: pin}
		request.Under(need)
		return r.Decide(&request)
	}
	for _, mode := range frontier.Modes {
		decision, err := pick(difficulty.Pin("@" + mode.String()))
		if err != nil {
			s.Problems = append(s.Problems, err.Error())
			break
		}
		s.Modes[mode.String()] = conversation.PricedOf(decision.Route, need.Now)
	}
	if usual, err := pick(""); err == nil {
		s.usual, s.Usual = usual.Route, new(conversation.PricedOf(usual.Route, need.Now))
	}
	if f := need.Funds; f != nil && f.Fault != nil && !slices.Contains(s.Problems, f.Stop(need.Now).Error()) {
		s.Problems = append(s.Problems, f.Stop(need.Now).Error())
	}
	s.Problems = append(s.Problems, r.Superseded(need.Now)...)
	if newer := r.NewerThanTable(); len(newer) > 0 {
		s.Problems = append(s.Problems, fmt.Sprintf("these are newer than %s and have no score, so they are never picked: %s",
			s.Source, strings.Join(newer, ", ")))
	}
	if idle := r.IdleProviders(); len(idle) > 0 {
		const problem = "no model of %s has a point in %s; `pi-auto frontier` says which editions have one"
		s.Problems = append(s.Problems, fmt.Sprintf(problem, strings.Join(idle, ", "), s.Source))
	}
	return s
}

func ageInDays(date string, now time.Time) int {
	day, err := time.ParseInLocation(time.DateOnly, date, now.Location())
	if err != nil {
		return 0
	}
	return max(0, int(now.Sub(day).Hours()/24))
}

// Page shows the status.
func (s *Status) Page() *Page {
	page := &Page{}
	s.addTo(page)
	return page
}

func (s *Status) addTo(page *Page) {
	s.addUsual(page)
	page.Line("Config:    %s", listOr(s.ConfigFiles, "none; the defaults are in force"))
	page.Line(
		"Pool:      %s from %s (%s)",
		count(s.Pool.Models, "model"),
		s.Pool.Origin,
		listOr(s.Pool.Providers, "no provider"),
	)
	page.Line("Edition:   %s of %s, %s old", s.Source, s.SourceDate, count(s.AgeDays, "day"))
	if len(s.Cooldowns) == 0 {
		page.Line("Cooldowns: none")
	}
	addFunds(page, s.need.Funds, s.now)
	if len(s.Modes) > 0 {
		table := page.Table("", "turn", "pick", "its mode", ">quality", ">"+s.router.Edition.Unit())
		for _, mode := range frontier.Modes {
			pick := s.Modes[mode.String()]
			table.Row("@"+mode.String(), pick.String(), pick.Mode, score(float64(pick.Quality)), cost(pick.Cost))
		}
	}
	if len(s.Cooldowns) > 0 {
		AddCooldowns(page, s.Cooldowns, s.now)
	}
	addProblems(page, s.Problems)
}

func (s *Status) addUsual(page *Page) {
	if s.Usual == nil {
		return
	}
	price := ""
	if s.router.Edition.PerTask && s.Usual.Cost.Known() {
		price = fmt.Sprintf(", at %s for a benchmark task", dollars(s.Usual.Cost))
	}
	page.Line("An ordinary turn goes to %s%s.", s.usual, price)
	addAlternatives(page, s.router, s.need, s.usual)
	page.Section("")
}

// LivePage shows the status with what only a running session knows.
func LivePage(live *conversation.Status, agent string) *Page {
	s, last := StatusOf(live.Router, live.Need, live.Files, agent, live.Problems), live.Last
	page := &Page{}
	if last == nil {
		page.Line("Last decision: none yet")
	} else {
		page.Line("Last decision: %s (%s)", last.Target, last.Mode)
		page.Line("Reason: %s", last.Reason)
	}
	if live.Held != "" {
		page.Line("The session is %s until /auto reset.", live.Held)
	}
	page.Line("Spent in this session: %s", dollars(figure.Figure(live.Spend)))
	page.Section("")
	s.addTo(page)
	view := FrontierOf(s.router, s.now, model.NoLevel)
	view.addPoints(page, "Frontier", view.onFrontier())
	return page
}

func addProblems(page *Page, problems []string) {
	if len(problems) > 0 {
		page.Section("Problems")
	}
	for _, problem := range problems {
		page.Line("  %s", problem)
	}
}

// AddCooldowns adds a table of cooldowns, or says that there are none.
func AddCooldowns(page *Page, cooldowns quota.Cooldowns, now time.Time) {
	if len(cooldowns) == 0 {
		page.Section("No cooldowns.")
		return
	}
	table := page.Table("", "cooling down", "until", ">left", "reason")
	for _, c := range cooldowns {
		if !c.FreeFrom.IsZero() {
			c.Reason += "; free from " + moment(c.FreeFrom, now)
		}
		table.Row(
			c.Target,
			c.Until.In(now.Location()).Format(time.RFC3339),
			c.Until.Sub(now).Round(time.Second).String(),
			c.Reason,
		)
	}
}
