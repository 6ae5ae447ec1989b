// Package spend adds up what the requests in some agents' logs have cost.
//
// Each request counts once, as in a replay, at the user's own prices, as in a budget. Its cost is either plan,
// which is the worth of what a subscription covered, or cash. A Report groups the requests into Rows By one of
// their traits, such as the day or the model.
package spend

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"pi-auto/costs"
	"pi-auto/router"
	"pi-auto/transcript"
)

// Options say which requests to add up, and how.
type Options struct {
	// Since and Until bound the requests that count; Until is left out. Zero is no bound.
	Since, Until time.Time
	// Zone is where days and hour windows are read.
	Zone *time.Location
	By   By
	// IsPlan reports whether a provider is a subscription, if that is known. If not, a log's own readings decide.
	IsPlan func(provider string) (isPlan, known bool)
}

// A Sum is the tokens and the dollars of some requests.
type Sum struct {
	Requests int `json:"requests" csv:"requests"`
	// Input leaves out what was read from the cache or written to it.
	Input      int `json:"input" csv:"input"`
	Output     int `json:"output" csv:"output"`
	CacheRead  int `json:"cacheRead" csv:"cacheRead"`
	CacheWrite int `json:"cacheWrite" csv:"cacheWrite"`
	// Cost is Cash and Plan together.
	Cost float64 `json:"cost" csv:"cost"`
	Cash float64 `json:"cash" csv:"cash"`
	Plan float64 `json:"plan" csv:"plan"`
}

// A Row is the requests that share a key.
type Row struct {
	Key string `json:"key" csv:"key"`
	Sum
}

// A Report is what was spent.
type Report struct {
	// Rows of dates are oldest first, and others dearest first.
	Rows   []Row `json:"rows"`
	Totals Sum   `json:"totals"`

	// Unpriced counts the requests that have tokens but no cost.
	Unpriced int `json:"-"`
	// OwnPrices is set if any request had a price of the user's own.
	OwnPrices bool `json:"-"`
	// Unbilled is set if any cost was worked out from list prices, since its log had none.
	Unbilled bool `json:"-"`
	// PerhapsPlans names the agents' subscriptions that were taken for cash, as nothing says that the user has them.
	PerhapsPlans []string `json:"-"`
}

// An item is one request, or the bill of subagents whose logs are gone.
type item struct {
	// session is the log itself, or the one that started it.
	session, log *transcript.Session
	kind         string
	// model is "provider/id", or empty.
	model    string
	requests int
	usage    costs.Usage
	logged   float64
	at       time.Time
}

func (i *item) provider() string {
	provider, _, _ := strings.Cut(i.model, "/")
	return provider
}

type adder struct {
	Options
	report   Report
	rows     map[string]*Sum
	endpoint func(key string) *router.Endpoint
	counter  *transcript.Counter
}

// AddUp reports on sessions, which come oldest first. The router gives the user's own prices, and needs no pool.
func AddUp(sessions []*transcript.Session, r *router.Router, options Options) *Report {
	a := adder{Options: options, rows: map[string]*Sum{}, endpoint: r.Recorded()}
	a.counter = transcript.NewCounter(sessions, options.Since, options.Until)
	for _, session := range sessions {
		a.addLog(session, session)
		for _, run := range session.Runs {
			a.addLog(session, run)
		}
		if rest, found := a.counter.Unlogged(); found {
			a.add(&item{session: session, log: session, kind: subagent, logged: rest.Cost, at: a.clock(rest.Time)})
		}
	}
	a.report.Rows = []Row{}
	for _, key := range slices.Sorted(maps.Keys(a.rows)) {
		a.rows[key].round()
		a.report.Rows = append(a.report.Rows, Row{key, *a.rows[key]})
	}
	a.report.Totals.round()
	if !options.By.isDate() {
		slices.SortStableFunc(a.report.Rows, func(a, b Row) int { return cmp.Compare(b.Cost, a.Cost) })
	}
	return &a.report
}

func (a *adder) clock(unixMilli int64) time.Time { return time.UnixMilli(unixMilli).In(a.Zone) }

func (a *adder) addLog(session, log *transcript.Session) {
	request := item{session: session, log: log, kind: turn, requests: 1}
	first := 0
	if log.Run != nil {
		request.kind, first = subagent, log.Run.FirstReply
	}
	for i := first; i < len(log.Replies); i++ {
		if reply := &log.Replies[i]; a.counter.Reply(session, log, reply) {
			request.model, request.usage = reply.Model.Value(), reply.Usage
			request.logged, request.at = reply.Bill.Total, a.clock(reply.Time)
			a.add(&request)
		}
	}
	request.kind = sideCall
	for _, charge := range a.counter.Charges(session, log) {
		request.model, request.usage = charge.Model, charge.Usage
		request.logged, request.at = charge.Cost, a.clock(charge.Time)
		a.add(&request)
	}
}

func (a *adder) add(i *item) {
	cost := i.logged
	if i.model != "" {
		endpoint := a.endpoint(i.model)
		cost = endpoint.Paid(i.logged, i.usage, i.at)
		a.report.OwnPrices = a.report.OwnPrices || endpoint.HasOwnPrice()
	}
	if cost == 0 && i.logged == 0 {
		a.report.Unpriced++
	}
	key := a.By.keyOf(i)
	if a.rows[key] == nil {
		a.rows[key] = &Sum{}
	}
	plan := cmp.Or(i.log.Plan, i.provider())
	onPlan, known := a.IsPlan(plan)
	onPlan = onPlan || !known && i.log.ShowsPlan
	if !known && !onPlan && i.log.Plan != "" && !slices.Contains(a.report.PerhapsPlans, plan) {
		a.report.PerhapsPlans = append(a.report.PerhapsPlans, plan)
	}
	a.report.Unbilled = a.report.Unbilled || i.log.Unbilled
	a.rows[key].add(i, cost, onPlan)
	a.report.Totals.add(i, cost, onPlan)
}

func (s *Sum) add(i *item, cost float64, onPlan bool) {
	s.Requests += i.requests
	s.Input += i.usage.Input
	s.Output += i.usage.Output
	s.CacheRead += i.usage.CacheRead
	s.CacheWrite += i.usage.CacheWrite
	s.Cost += cost
	if onPlan {
		s.Plan += cost
	} else {
		s.Cash += cost
	}
}

// round drops the noise that adding floats leaves in the last digits.
func (s *Sum) round() {
	for _, dollars := range []*float64{&s.Cost, &s.Cash, &s.Plan} {
		*dollars = math.Round(*dollars*1e10) / 1e10
	}
}
