package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unique"

	"pi-auto/costs"
	"pi-auto/router"
	"pi-auto/transcript"
)

type modelName = unique.Handle[string]

// priceRecording finds the picks that were really made, and from it each
// step's appetite and real cache misses.
func (p *Replay) priceRecording() {
	endpoints := p.recordedEndpoints()
	p.recorded = p.newPicks()
	p.recorded.asRecorded = true
	for i := range p.steps {
		s := &p.steps[i]
		route := endpoints[s.Model].At(s.Level)
		p.recorded.set(i, route)
		if i > 0 && s.Before.History.Turn.Edited && p.recorded.numberAt[i-1] != p.recorded.numberAt[i] {
			stored, _ := router.ParseState(s.Before.State)
			p.recorded.handedDown[s.turn] = p.recorded.handedDown[s.turn] || stored.HandedDown
		}
		s.recordedAppetite = p.router.Appetite(route)
	}

	for i := range p.logs {
		p.findWaits(&p.logs[i])
	}
	p.findRealMisses()
	p.addUpBill()

	unknown := map[string]bool{}
	for i := range p.steps {
		if route := p.recorded.at(i); p.steps[i].counts && !route.Priced {
			unknown[route.Key] = true
		}
	}
	// Where no log has a bill, the warning about prices says it all.
	billed := slices.ContainsFunc(p.logs, func(log span) bool { return !log.file.Unbilled })
	if count := p.totals.Recorded.Unpriced; count > 0 && billed {
		const unpriced = "%d of %d requests are unpriced: " +
			"their recorded cost is zero, negative or absurd, and is left out of the bill"
		p.warnings = append(p.warnings, fmt.Sprintf(unpriced, count, p.totals.Requests))
	}
	if len(unknown) > 0 {
		p.warnings = append(p.warnings, "no price is known, so repriced and as-recorded leave out "+someOf(unknown))
	}
}

// someOf lists the first few names, so that a warning cannot bury the report.
func someOf(set map[string]bool) string {
	const shown = 10
	names := slices.Sorted(maps.Keys(set))
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// recordedEndpoints prices each recorded model from the pool, else the
// catalogue, else its own bills.
func (p *Replay) recordedEndpoints() map[modelName]*router.Endpoint {
	bills := map[modelName]*billSum{}
	for i := range p.steps {
		s := &p.steps[i]
		if bills[s.Model] == nil {
			bills[s.Model] = &billSum{}
		}
		bills[s.Model].add(s.Reply)
	}
	endpoints, named := make(map[modelName]*router.Endpoint, len(bills)), p.router.Recorded()
	for handle, sum := range bills {
		e := named(handle.Value())
		if implied := sum.rates(); !e.Priced && implied.Listed() {
			m := *e.Model
			m.Cost = costs.Prices{Rates: implied}
			e = p.router.Rate(m)
		}
		endpoints[handle] = e
	}
	return endpoints
}

// A billSum adds up one model's priced requests.
type billSum struct {
	tokens  costs.Usage
	dollars costs.Rates
	total   float64
}

func (b *billSum) add(reply *transcript.Reply) {
	if reply.Bill.Total <= 0 {
		return
	}
	b.total += reply.Bill.Total
	b.tokens.Input += reply.Usage.Input
	b.dollars.Input += reply.Bill.Input
	b.tokens.Output += reply.Usage.Output
	b.dollars.Output += reply.Bill.Output
	b.tokens.CacheRead += reply.Usage.CacheRead
	b.dollars.CacheRead += reply.Bill.CacheRead
	b.tokens.CacheWrite += reply.Usage.CacheWrite
	b.dollars.CacheWrite += reply.Bill.CacheWrite
}

// rates returns the rates that the bills imply. Bills with only a total give one rate for all tokens.
func (b *billSum) rates() costs.Rates {
	rate := func(dollars float64, tokens int) float64 { return 1e6 * dollars / float64(max(tokens, 1)) }
	rates := costs.Rates{
		Input: rate(b.dollars.Input, b.tokens.Input), Output: rate(b.dollars.Output, b.tokens.Output),
		CacheRead: rate(b.dollars.CacheRead, b.tokens.CacheRead), CacheWrite: rate(b.dollars.CacheWrite, b.tokens.CacheWrite),
	}
	if !rates.Listed() {
		flat := rate(b.total, b.tokens.Prompt()+b.tokens.Output)
		return costs.Rates{Input: flat, Output: flat}
	}
	return rates
}
