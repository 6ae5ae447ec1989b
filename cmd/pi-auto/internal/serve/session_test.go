package serve

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"pgregory.net/rapid"

	"pi-auto/conversation"
	"pi-auto/difficulty"
	"pi-auto/hosts/pi"
	"pi-auto/internal/files"
	"pi-auto/model"
	"pi-auto/test/madeup"
	"pi-auto/workspace"
)

type object = madeup.Object

// A host plays Pi and the extension against a server.
type host struct {
	t         *rapid.T
	workspace workspace.Workspace
	pool      []model.Model
	now       time.Time

	server  *server
	entries []object
	sent    int
	state   json.RawMessage

	// failure returns the fields of a model's failed answer, or nil.
	failure func(key string) object
	// asked lists the model of every request, of whatever kind.
	asked []string
}

func newHost(t *rapid.T, pool []model.Model, config string) *host {
	dir, err := os.MkdirTemp("", "host")
	h := &host{t: t, workspace: workspace.Workspace{Folder: pi.Folder{Dir: dir}}, pool: pool, now: madeup.Morning}
	h.check(err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	h.check(files.Write(h.workspace.WritablePath(), []byte(config)))
	return h
}

func (h *host) check(err error) {
	if err != nil {
		h.t.Fatal(err)
	}
}

// resume starts a new server, which knows only what the session holds.
func (h *host) resume() { h.server, h.sent = nil, 0 }

func (h *host) leaf() string {
	if len(h.entries) == 0 {
		return ""
	}
	return fmt.Sprint("e", len(h.entries))
}

func (h *host) add(entry object) {
	if entry["parentId"] = h.leaf(); len(h.entries) == 0 {
		entry["parentId"] = nil
	}
	h.entries = append(h.entries, entry)
	entry["id"] = h.leaf()
}

// call reports whether the server had a result.
func (h *host) call(method string, params object, result any) bool {
	params["leaf"] = h.leaf()
	message := object{"v": ProtocolVersion, "method": method, "params": params, "entries": h.entries[h.sent:]}
	if h.server == nil {
		h.server = newServer(h.workspace, func() time.Time { return h.now })
		message["open"] = object{"models": h.pool}
	}
	h.sent, h.now = len(h.entries), h.now.Add(time.Second)
	line, err := json.Marshal(message)
	h.check(err)
	response := h.server.respond(line)
	text, err := json.Marshal(response.Result)
	h.check(err)
	h.check(json.Unmarshal(text, result))
	return response.Error == nil
}

func (h *host) hold(hold difficulty.Hold) {
	h.add(object{"type": "custom", "customType": "pi-auto.hold", "data": hold})
}

// prompt runs a turn with some tool calls, and reports whether it ended well.
func (h *host) prompt(text string, toolCalls int) bool {
	var cut conversation.Cut
	if h.call("pin", object{"text": text}, &cut); cut.Hold != nil {
		h.hold(*cut.Hold)
	}
	h.add(object{"type": "message", "message": object{"role": "user", "content": cut.Text}})
	for pin := cut.Pin; ; pin = "" {
		model, routed := h.route(object{"pin": pin, "state": h.state})
		if !routed {
			h.add(object{"type": "message", "message": object{"role": "assistant", "stopReason": "error"}})
			return false
		}
		var next failoverResult
		switch {
		case !h.send(model):
			if h.call("failover", object{"turn": object{"state": h.state}}, &next); !next.Moves {
				return false
			}
		case toolCalls == 0:
			return true
		default:
			toolCalls--
			h.add(object{"type": "message", "message": object{"role": "toolResult", "content": "text"}})
		}
	}
}

func (h *host) route(params object) (model string, ok bool) {
	var result struct {
		Model    string
		State    json.RawMessage
		Classify *struct{ Model string }
	}
	if !h.call("route", params, &result) {
		return "", false
	}
	if result.Classify != nil {
		h.asked, params["classified"] = append(h.asked, result.Classify.Model), object{"reply": "mode=high"}
		return h.route(params)
	}
	if result.State != nil {
		h.state = result.State
	}
	return result.Model, true
}

// send makes a request, and reports whether it was answered.
func (h *host) send(model string) bool {
	h.asked = append(h.asked, model)
	answer, reply := object{}, object{"role": "assistant", "stopReason": "error", "timestamp": h.now.UnixMilli()}
	if failure := h.failure(model); failure != nil {
		answer = failure
	} else {
		reply["stopReason"], reply["usage"] = "stop", object{"input": 2000, "output": 10}
	}
	answer["model"], reply["provider"], reply["model"] = model, model[:2], model[3:]
	h.call("answer", answer, new(none))
	h.add(object{"type": "message", "message": reply})
	return reply["stopReason"] == "stop"
}

func (h *host) take() (asked []string) {
	asked, h.asked = h.asked, nil
	return asked
}
