package codex

import (
	"cmp"
	"hash/maphash"

	"pi-auto/hosts/logs"
	"pi-auto/model"
	"pi-auto/transcript"
)

// The seed only has to be the same throughout one process.
var seed = maphash.MakeSeed()

// A meter finds each request once among a thread's records and counts.
type meter struct {
	model, tier string
	level       model.Level
	// total is that of the last count.
	total tokens
	// recorded is set if a record has come since then, which the next count will repeat.
	recorded bool
}

// A print is the same for a record or a count, and for its copy in a fork.
func recordPrint(response text) uint64 { return maphash.Bytes(seed, response) }

func countPrint(e *entry) uint64 {
	if e.total == (tokens{}) {
		return maphash.Comparable(seed, [2]uint64{maphash.Comparable(seed, e.last), maphash.Bytes(seed, e.timestamp)})
	}
	return maphash.Comparable(seed, [2]tokens{e.total, e.last})
}

func (p *parser) readRecord(e *entry, line int32) {
	mark := recordPrint(e.response)
	if len(e.response) == 0 {
		mark = countPrint(e)
	}
	p.recorded, p.ties.prints = true, append(p.ties.prints, mark)
	p.reply(e, mark, line)
}

func (p *parser) readCount(e *entry, line int32) {
	// A count is written again whenever the plan's readings change, and when a thread resumes.
	repeated := e.total == p.total && e.total != tokens{}
	if e.last.input == 0 || repeated {
		p.total = cmp.Or(e.total, p.total)
		return
	}
	inherited := p.ties.continues && p.total == tokens{} && !p.answering
	mark := countPrint(e)
	if p.ties.prints = append(p.ties.prints, mark); !p.recorded && !inherited {
		p.reply(e, mark, line)
	}
	p.total, p.recorded = e.total, false
	p.endAnswer()
}

func (p *parser) reply(e *entry, mark uint64, line int32) {
	if e.ordinal < p.ties.ownFrom {
		return
	}
	id, usage := cmp.Or(e.model.String(), p.model, "unknown"), e.last.usage()
	p.release()
	p.held = transcript.Event{
		Kind: transcript.Response, Model: cmp.Or(p.ties.provider, Provider) + "/" + id, Level: p.level, Usage: usage,
		Bill: transcript.Bill{Total: p.prices.Of(id).Request(usage) * tierFactor(p.tier, id)},
		Time: logs.UnixMilli(e.timestamp), Identity: mark, Line: line,
	}
	p.endAnswer()
}

func (p *parser) endAnswer() {
	p.answering = false
	p.addEarly()
}

// tierFactor is the multiple of the list price for a tier of service. The figures are those that Pi bills by.
func tierFactor(tier, id string) float64 {
	switch {
	case tier == "flex":
		return 0.5
	case tier != "priority" && tier != "fast":
		return 1
	case id == "gpt-5.5":
		return 2.5
	}
	return 2
}
