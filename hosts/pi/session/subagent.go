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
func noteSubagents(f *File, m *message, event *transcript.Event, replies int) {
	switch {
	case event.Kind == transcript.Instructions && f.Run == nil:
		if name := agentIn(m.sections); name != "" {
			f.Run = &transcript.Run{Agent: name, Tools: toolsIn(m.tools), FirstReply: replies}
		}
	case event.Kind == transcript.Response && len(m.launches) > 0:
		tiesOf(f).launches = append(tiesOf(f).launches, launchesIn(m.launches, event.Time)...)
	}
}

func agentIn(sections []text) (name string) {
	for _, section := range sections {
		if _, rest, found := strings.Cut(section.String(), agentTag); found {
			tagged, _, _ := strings.Cut(rest, `"`)
			name = max(name, strings.Clone(tagged)) // whatever their order
		}
	}
	return name
}

func toolsIn(list []byte) (names []string) {
	var tools []struct{ Name string }
	_ = json.Unmarshal(list, &tools) // a list of another shape names no tools
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

func launchesIn(calls [][]byte, at int64) (launches []launch) {
	for _, arguments := range calls {
		var call launch
		if json.Unmarshal(arguments, &call) != nil || call.Action != "" {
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
