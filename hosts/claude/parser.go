package claude

import (
	"cmp"

	"pi-auto/hosts/logs"
	"pi-auto/internal/jsonscan"
	"pi-auto/transcript"
)

// A parser deals a file's entries out to their threads.
type parser struct {
	file    *logs.File
	entry   entry
	entries int
	session string
	prices  logs.PriceList
	// threads are in the order of their first entries. Those past its length are kept for reuse.
	threads []*thread
	byKey   map[threadKey]*thread
	// launches holds what each call that started a subagent asked for, by the call's id.
	launches map[uint64]transcript.Run
}

type threadKey struct {
	sidechain bool
	agent     uint64
}

// Subagents start subagents, but not deeper than this.
const deepestNesting = 8

// Bounds the memory of one file's threads. Any more subagents share the last.
const mostThreads = 10_000

func (p *parser) Start(file *logs.File) {
	p.file, p.entries, p.session, p.threads = file, 0, "", p.threads[:0]
	p.byKey, p.launches = map[threadKey]*thread{}, map[uint64]transcript.Run{}
}

func (p *parser) Parse(line []byte, number int32) error {
	e := &p.entry
	if !e.read(line) {
		return logs.ErrTorn
	}
	p.noteSession(e)
	for depth := 0; e.kind.Is("progress") && len(e.nested) > 0 && e.nested[0] == '{' && depth < deepestNesting; depth++ {
		agent, launch, timestamp := e.agent, e.launch, e.timestamp
		if !e.read(e.nested) {
			return logs.ErrTorn
		}
		e.sidechain, e.agent = true, firstOf(e.agent, agent, launch)
		e.launch, e.timestamp = firstOf(e.launch, launch), firstOf(e.timestamp, timestamp)
	}
	// Any entry with a uuid may be a prompt's parent.
	if len(e.uuid) == 0 && !e.kind.Is("assistant") && !e.kind.Is("user") {
		return nil
	}
	if p.entries += max(1, len(e.results)); p.entries > logs.MostEntries {
		return logs.ErrTooManyEntries
	}
	p.noteLaunches(e)
	p.threadOf(e).add(e, number)
	return nil
}

func firstOf(texts ...text) text {
	for _, t := range texts {
		if len(t) > 0 {
			return t
		}
	}
	return nil
}

func (p *parser) noteSession(e *entry) {
	if p.file.Started == 0 && len(e.timestamp) > 0 {
		p.file.Started = logs.UnixMilli(e.timestamp)
	}
	if p.file.Project == "" {
		p.file.Project = e.cwd.String()
	}
	// A fork's first entries may still bear the id of the session that they were copied from.
	if len(e.session) > 0 && !e.session.Is(p.session) {
		p.session = string(e.session)
	}
}

func (p *parser) noteLaunches(e *entry) {
	for _, call := range e.calls {
		if !call.tool.Is("Agent") && !call.tool.Is("Task") {
			continue
		}
		var run transcript.Run
		c := jsonscan.Over(call.input)
		for key := range c.Fields() {
			switch string(key) {
			case "subagent_type":
				run.Agent = c.Text().String()
			case "model":
				run.Named = len(c.Text()) > 0
			}
		}
		p.launches[hash(call.id)] = run
	}
}

func (p *parser) threadOf(e *entry) *thread {
	key := threadKey{}
	if e.sidechain {
		key = threadKey{true, hash(e.agent)}
	}
	t := p.byKey[key]
	if t == nil && len(p.threads) == mostThreads {
		return p.threads[mostThreads-1]
	}
	if t == nil {
		t = p.newThread()
		if t.started, p.byKey[key] = logs.UnixMilli(e.timestamp), t; e.sidechain {
			run := p.launches[hash(e.launch)]
			t.run = &run
		}
	}
	if t.run != nil && t.run.Agent == "" {
		t.run.Agent = e.agentType.String()
	}
	return t
}

func (p *parser) newThread() *thread {
	count := len(p.threads)
	if count < cap(p.threads) && p.threads[:count+1][count] != nil {
		p.threads = p.threads[:count+1]
		p.threads[count].reset()
	} else {
		p.threads = append(p.threads, &thread{prices: &p.prices, replies: map[uint64]int{}, edits: map[uint64]bool{}})
	}
	return p.threads[count]
}

// Finish makes the file the session's own thread, or else its first. Any other becomes a file of its own.
func (p *parser) Finish() {
	p.file.Plan, p.file.Unbilled, p.file.MayRepeat = Plan, true, true
	blank, own := p.file.Session, p.byKey[threadKey{}]
	tied := &ties{session: p.session}
	p.file.Ties = tied
	for _, t := range p.threads {
		file := p.file
		if own = cmp.Or(own, t); t != own {
			file = &logs.File{Session: blank, IsSession: true, Ties: &ties{session: p.session, host: p.file}}
			file.Started, tied.inner = t.started, append(tied.inner, file)
		}
		file.Run = t.run
		t.tree.Finish(&file.Session)
	}
	if p.file.Run != nil {
		describe(p.file.Run, p.file.Path)
	}
}
