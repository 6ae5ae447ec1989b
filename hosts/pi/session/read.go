package session

import (
	"io"

	"pi-auto/hosts/logs"
	"pi-auto/transcript"
)

// Format is that of Pi's sessions.
var Format = &logs.Format{
	Agent: "pi", Title: "Pi", Strict: true,
	Recognises: func(line *logs.Outline) bool {
		// If the header itself is torn, what follows it still counts.
		return line.Type == "session" || line.AfterTorn && (line.Has["parentId"] || line.Type == "message")
	},
	NewParser: func(sumsOnly bool) logs.Parser { return &parser{decoder: Decoder{entry: entry{sumsOnly: sumsOnly}}} },
	Join:      join,
}

// A File is a session that has been read.
type File = logs.File

// ReadAll reads Pi's sessions in the files and folders at paths, with their subagents' runs.
func ReadAll(paths []string) (*logs.Corpus, error) {
	return logs.ReadAll(paths, logs.Options{Formats: []*logs.Format{Format}}, nil)
}

// A Reader reads single sessions, and keeps the last one's prompt. The zero value is ready.
type Reader struct {
	logs   logs.Reader
	parser parser
}

func (r *Reader) ready() *logs.Reader {
	if r.logs.Formats == nil {
		own := *Format
		own.NewParser = func(bool) logs.Parser { return &r.parser }
		r.logs.Formats = []*logs.Format{&own}
	}
	return &r.logs
}

// ReadFile reads the session at path.
func (r *Reader) ReadFile(path string) (*File, error) { return r.ready().ReadFile(path) }

// Read streams a session. A line that cannot be read is a warning.
func (r *Reader) Read(path string, input io.Reader) (*File, error) {
	return r.ready().Read(path, input)
}

// Prompt returns the text of the last user message of the last session read.
func (r *Reader) Prompt() string { return r.parser.tree.Prompt }

// ties are what a file says of others.
type ties struct {
	// parent is the path of the session that this one was forked from or started by.
	parent   string
	launches []launch
}

func tiesOf(file *File) *ties { return file.Ties.(*ties) }

type parser struct {
	tree    transcript.Tree
	decoder Decoder
	file    *File
}

func (p *parser) Start(file *File) {
	p.tree.Reset()
	p.file, file.Ties = file, &ties{}
}

func (p *parser) Parse(line []byte, number int32) error {
	if p.tree.Len() == logs.MostEntries {
		return logs.ErrTooManyEntries
	}
	event, err := p.decoder.Decode(line)
	if err != nil {
		return err
	}
	e, file := &p.decoder.entry, p.file
	if p.tree.Len() == 0 {
		file.Started, file.MayRepeat = e.unixMilli(), len(e.branchedFrom) > 0
		tiesOf(file).parent, file.Project = e.parentSession.String(), e.cwd.String()
	}
	event.Line = number
	p.tree.Add(event)
	noteSubagents(file, &e.message, event, len(p.tree.Replies))
	// Version 1 has no ids, so there only a branch of another file can hold copies.
	file.MayRepeat = file.MayRepeat || !e.kind.Is("session") && len(e.id) > 0
	return nil
}

func (p *parser) Finish() {
	p.tree.Finish(&p.file.Session)
	settleRun(p.file)
}
