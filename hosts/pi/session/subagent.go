package session

import (
	"cmp"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"pi-auto/model"
	"pi-auto/transcript"
)

// The tools of pi-subagents whose results repeat the usage of its runs.
const (
	launchTool = "subagent"
	waitTool   = "bg_wait"
)

const agentTag = `<active_agent name="`

// A launch is what a call said of the agents that it started.
type launch struct {
	// Agent is empty where a script chooses them.
	Agent    string   `json:"agent"`
	Model    string   `json:"model"`
	Thinking any      `json:"thinking"`
	Action   string   `json:"action"`
	Tasks    []launch `json:"tasks"`
	Chain    []launch `json:"chain"`
	time     int64
}

// noteSubagents looks for signs that the file is a subagent's, or has started one.
// Few lines have any, so those are decoded a second time, and the rest pay nothing.
func noteSubagents(f *File, line []byte, e *entry, event *transcript.Event, replies int) {
	launches := func(b block) bool { return b.Name == launchTool }
	switch {
	case event.Kind == transcript.Instructions && f.Run == nil:
		if name := agentIn(e.Message.Sections); name != "" {
			f.Run = &transcript.Run{Agent: name, Tools: toolsIn(line), FirstReply: replies}
		}
	case event.Kind == transcript.Response && slices.ContainsFunc(e.Message.Content, launches):
		tiesOf(f).launches = append(tiesOf(f).launches, launchesIn(line, event.Time)...)
	}
}

func agentIn(sections map[string]string) (name string) {
	for _, text := range sections {
		if _, rest, found := strings.Cut(text, agentTag); found {
			tagged, _, _ := strings.Cut(rest, `"`)
			name = max(name, strings.Clone(tagged)) // whatever the map's order
		}
	}
	return name
}

func toolsIn(line []byte) (names []string) {
	var e struct {
		Message struct{ ToolsAdded []struct{ Name string } }
	}
	_ = json.Unmarshal(line, &e) // a list of another shape names no tools
	for _, tool := range e.Message.ToolsAdded {
		names = append(names, tool.Name)
	}
	return names
}

func launchesIn(line []byte, at int64) (launches []launch) {
	var e struct {
		Message struct {
			Content []struct {
				Name      string
				Arguments json.RawMessage
			}
		}
	}
	_ = json.Unmarshal(line, &e) // it has been decoded once
	for _, block := range e.Message.Content {
		var call launch
		if block.Name != launchTool || json.Unmarshal(block.Arguments, &call) != nil || call.Action != "" {
			continue
		}
		for _, item := range slices.Concat([]launch{call}, call.Tasks, call.Chain) {
			named := cmp.Or(item.Model, call.Model)
			launches = append(launches, launch{Agent: item.Agent, Model: named, Thinking: call.Thinking, time: at})
		}
	}
	return launches
}

// obey gives a run what the latest call that could have started it asked for.
func obey(f, parent *File) {
	for _, call := range slices.Backward(tiesOf(parent).launches) {
		if call.time <= f.Started && (call.Agent == f.Run.Agent || call.Agent == "") {
			level, _ := call.Thinking.(string)
			f.Run.Named, f.Run.Level = call.Model != "", model.LevelNamed(level)
			return
		}
	}
}
