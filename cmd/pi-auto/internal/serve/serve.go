// Package serve answers the extension's requests: one JSON object on each line
// in, one out. docs/architecture.md lists the methods.
package serve

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"encoding/json"

	gojson "github.com/goccy/go-json"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/cmd/pi-auto/internal/serve/claude"
	"pi-auto/conversation"
	"pi-auto/hosts/logs"
	"pi-auto/hosts/pi/session"
	"pi-auto/router/task"
	"pi-auto/workspace"
)

// ProtocolVersion changes when a request or a result changes its meaning.
const ProtocolVersion = 2

type request struct {
	Version int             `json:"v"`
	ID      int64           `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	// Agreed is the agreement of a "consent" failure to which the user has said yes.
	Agreed string `json:"agreed"`
	// Open and Entries bring the server up to date before the method runs.
	Open    *openParams       `json:"open"`
	Entries []json.RawMessage `json:"entries"`
}

type response struct {
	ID     int64    `json:"id"`
	Result any      `json:"result,omitempty"`
	Error  *failure `json:"error,omitempty"`
	// Notices are for the user.
	Notices []string `json:"notices,omitempty"`
	// Counts says whether requests are to be admitted and charged, once the config has been read.
	Counts *bool `json:"counts,omitempty"`
	// Instructs says whether the next turn should ask for instructions.
	Instructs bool `json:"instructs,omitempty"`
	// Consent comes with a failure of that code.
	Consent *consent `json:"consent,omitempty"`
}

type consent struct {
	Question  string `json:"question"`
	Agreement string `json:"agreement"`
}

type failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// A server is the child of one Pi session. It turns requests into calls on a conversation.
type server struct {
	*conversation.Conversation
	clock   func() time.Time
	decoder session.Decoder
	// These serve Claude Code, which can go on to another session.
	workspace workspace.Workspace
	claude    *claude.Session
}

func newServer(w workspace.Workspace, clock func() time.Time) *server {
	return &server{Conversation: conversation.New(w), clock: clock, workspace: w}
}

// Run serves until input ends, which it does when Pi exits in any way.
func Run(input io.Reader, output io.Writer, w workspace.Workspace, now func() time.Time) error {
	s := newServer(w, now)
	lines := logs.Lines(input, make([]byte, 64<<10))
	encoder := gojson.NewEncoder(output)
	for lines.Scan() {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := encoder.Encode(s.respond(line)); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a request is longer than the limit of %s", logs.LineLimit)
	}
	return lines.Err()
}

func (s *server) respond(line []byte) response {
	var r request
	if gojson.Unmarshal(line, &r) != nil {
		return response{ID: r.ID, Error: &failure{"protocol", "the request is not a JSON object of the protocol"}}
	}
	if r.Version != ProtocolVersion {
		return response{ID: r.ID, Error: &failure{"protocol", fmt.Sprintf(
			"the extension speaks protocol %d and the program %d; run `pi-auto install` again", r.Version, ProtocolVersion)}}
	}
	s.Now, s.Agreed = s.clock(), r.Agreed
	result, err := s.handle(&r)
	answer := response{ID: r.ID, Notices: cleanEach(s.TakeNotices()), Instructs: s.MayInstruct()}
	if counts, known := s.Counts(); known {
		answer.Counts = &counts
	}
	if err == nil {
		answer.Result = result
		return answer
	}
	code := "failed"
	if unrouted, ok := errors.AsType[*task.Error](err); ok {
		code = string(unrouted.Code)
	} else if _, ok := errors.AsType[*task.ConfirmError](err); ok {
		code = "confirm"
	} else if needed, ok := errors.AsType[*workspace.ConsentError](err); ok {
		code, answer.Consent = "consent", &consent{render.Clean(needed.Objection), needed.Agreement}
	}
	answer.Error = &failure{code, render.Clean(err.Error())}
	return answer
}

func (s *server) handle(r *request) (any, error) {
	if strings.HasPrefix(r.Method, "claude.") {
		return s.handleClaude(r)
	}
	if r.Open != nil {
		s.open(r.Open)
	}
	s.add(r.Entries)
	switch r.Method {
	case "check":
		return call(r, s.check)
	case "trusted":
		return call(r, s.trusted)
	case "pin":
		return call(r, s.pin)
	case "route":
		return call(r, s.route)
	case "resolve":
		return call(r, s.resolve)
	case "answer":
		return call(r, s.answer)
	case "recount":
		return call(r, s.recount)
	case "admit":
		return call(r, s.Admit)
	case "charge":
		return call(r, s.charge)
	case "failover":
		return call(r, s.failover)
	case "status":
		return call(r, s.status)
	case "status.line":
		return call(r, s.statusLine)
	case "instructions":
		return call(r, s.instructions)
	case "steer":
		return call(r, s.steer)
	case "steer.choices":
		return call(r, s.steerChoices)
	case "subagent":
		return call(r, s.RouteSubagent)
	case "subagent.kept":
		return call(r, s.kept)
	case "subagent.command":
		return call(r, s.policyCommand)
	case "task.config":
		return call(r, s.taskConfig)
	case "task.resolve":
		return call(r, s.taskResolve)
	case "task.route":
		return call(r, s.taskRoute)
	case "task.menu":
		return call(r, s.taskMenu)
	case "task.save":
		return call(r, s.taskSave)
	}
	return nil, fmt.Errorf("unknown method %.40q", r.Method)
}

func call[Params, Result any](r *request, method func(*Params) (Result, error)) (any, error) {
	var params Params
	if len(r.Params) > 0 {
		if err := gojson.Unmarshal(r.Params, &params); err != nil {
			return nil, fmt.Errorf("bad params for %s: %w", r.Method, err)
		}
	}
	return method(&params)
}
