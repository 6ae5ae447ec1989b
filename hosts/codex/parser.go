package codex

import (
	"bytes"
	"cmp"

	"pi-auto/difficulty"
	"pi-auto/hosts/logs"
	"pi-auto/model"
	"pi-auto/transcript"
)

// A parser turns a thread's lines into events. Codex does not write them in the order of a conversation, so
// some wait here until a later line says where they belong.
type parser struct {
	tree   transcript.Tree
	prices logs.PriceList
	entry  entry
	thread
}

// A thread is what the parser knows of one log.
type thread struct {
	file   *logs.File
	ties   *ties
	headed bool
	meter

	// answering is set from a reply's first item until its tokens are logged, which may be after its tools have
	// run. Their results wait for it in early.
	answering bool
	early     []transcript.Event
	// held is a reply that may prove to be a compaction, or a user message that may prove to be a prompt.
	held transcript.Event
	// prompted is the type of the event that gave the last prompt, until anything else is added.
	prompted string
	// patching is set while apply_patch runs, edited once a file has changed, and tasked before a subagent's task.
	patching, edited, tasked bool
}

func (p *parser) Start(file *logs.File) {
	p.tree.Reset()
	p.thread = thread{file: file, ties: &ties{}, early: p.early[:0]}
	file.Ties, file.Plan, file.Unbilled, file.MayRepeat = p.ties, Plan, true, true
}

func (p *parser) Parse(line []byte, number int32) error {
	e := &p.entry
	if !e.read(line) {
		return logs.ErrTorn
	}
	if p.tree.Len()+len(p.early)+len(p.ties.prints) >= logs.MostEntries {
		return logs.ErrTooManyEntries
	}
	if p.file.Started == 0 {
		p.file.Started = logs.UnixMilli(e.timestamp)
	}
	switch string(e.kind) {
	case "session_meta":
		p.readHeader(e)
	case "turn_context":
		p.set(e, false)
	case "response_item":
		p.readItem(e, number)
	case "event_msg":
		p.readEvent(e, number)
	case "token_usage_record":
		p.readRecord(e, number)
	case "inter_agent_communication_metadata":
		p.tasked = e.trigger
	case "compacted":
		p.compact(e)
	}
	return nil
}

func (p *parser) Finish() {
	p.flush()
	p.tree.Finish(&p.file.Session)
}

func (p *parser) readHeader(e *entry) {
	if p.headed {
		return
	}
	h := readHeader(e.payload)
	p.headed, p.ties.header, p.file.Project, p.file.Run = true, h, h.cwd, h.run
	p.add(&transcript.Event{Kind: transcript.Instructions, Size: difficulty.Content{Chars: h.instructions}})
}

// add puts an event after whatever is held.
func (p *parser) add(event *transcript.Event) {
	p.release()
	p.tree.Add(event)
	p.prompted = ""
}

func (p *parser) release() {
	if p.held.Kind != transcript.Other {
		p.tree.Add(&p.held)
		p.held, p.prompted = transcript.Event{}, ""
	}
}

// flush adds all that waits.
func (p *parser) flush() {
	p.release()
	p.addEarly()
}

func (p *parser) addEarly() {
	for i := range p.early {
		p.add(&p.early[i])
	}
	p.early = p.early[:0]
}

func (p *parser) readItem(e *entry, line int32) {
	switch {
	case e.isOutput():
		p.readResult(e, line)
	case e.event.Is("reasoning"), bytes.HasSuffix(e.event, []byte("_call")), e.role.Is("assistant"):
		// Results that still wait belong to the reply before, whose tokens came first or never.
		p.addEarly()
		p.answering, p.patching = true, p.patching || e.tool.Is("apply_patch")
	case e.event.Is("agent_message") && p.tasked:
		p.tasked = false
		p.prompt(e, line)
	case e.event.Is("message"), e.event.Is("agent_message"):
		p.flush()
		p.held = transcript.Event{Kind: transcript.Notice, Size: e.size, Line: line}
		if !e.role.Is("user") {
			p.release()
		}
	}
}

func (p *parser) readResult(e *entry, line int32) {
	// The first versions have no event for a patch.
	edited := p.edited || p.patching && bytes.Contains(e.said, []byte("Success. Updated"))
	p.early = append(p.early, transcript.Event{Kind: transcript.ToolResult, Size: e.size, Edited: edited, Line: line})
	if p.patching, p.edited = false, false; !p.answering {
		p.addEarly()
	}
}

func (p *parser) readEvent(e *entry, line int32) {
	switch {
	case e.event.Is("token_count"):
		p.file.ShowsPlan = p.file.ShowsPlan || e.limited
		p.readCount(e, line)
	case e.event.Is("user_message"), e.event.Is("item_completed") && e.item.Is("UserMessage"):
		// A version that writes both events has one prompt.
		if p.prompted == "" || e.event.Is(p.prompted) || p.held.Kind != transcript.Other {
			p.prompt(e, line)
		}
	case e.event.Is("patch_apply_end"), e.event.Is("item_completed") && e.item.Is("FileChange"):
		p.edited = p.edited || e.succeeded
	case e.event.Is("thread_settings_applied"):
		p.set(e, true)
	}
}

func (p *parser) prompt(e *entry, line int32) {
	event := transcript.Event{Kind: transcript.Prompt, Text: e.said.String(), Size: e.size, Line: line}
	// The message that the model reads comes just before the event, and has any images.
	if p.held.Kind == transcript.Notice {
		event.Size, p.held = p.held.Size, transcript.Event{}
	}
	p.flush()
	p.add(&event)
	p.answering, p.prompted = false, string(e.event)
}

func (p *parser) compact(e *entry) {
	event := transcript.Event{}
	if p.held.Kind == transcript.Response && len(e.response) > 0 && p.held.Identity == recordPrint(e.response) {
		event, p.held = p.held, transcript.Event{}
	}
	p.flush()
	event.Kind, event.Size = transcript.Compaction, e.size
	p.add(&event)
}

// set takes a turn's or the thread's settings. A setting that is absent is the default, but a turn's
// settings need not repeat the tier.
func (p *parser) set(e *entry, wholeThread bool) {
	p.model = cmp.Or(e.model.String(), p.model)
	if wholeThread || len(e.tier) > 0 {
		p.tier = string(e.tier)
	}
	switch string(e.effort) {
	case "none":
		p.level = model.Off
	case "ultra":
		p.level = model.Max
	default:
		p.level = model.LevelNamed(string(e.effort))
	}
}
