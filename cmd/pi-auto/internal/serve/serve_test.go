package serve

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"pi-auto/hosts/pi"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
	"pi-auto/workspace"
)

// exchange opens a session on the made-up pool, sends the lines, and returns their answers.
func exchange(t *testing.T, lines string) []string {
	w := workspace.Workspace{Folder: pi.Folder{Dir: t.TempDir()}}
	testkit.Write(t, w.WritablePath(), madeup.Config)
	opening, err := json.Marshal(madeup.Object{"v": 2, "method": "check", "open": madeup.Object{"models": madeup.Pool()}})
	testkit.Check(t, err)
	var output bytes.Buffer
	input := strings.NewReader(string(opening) + "\n" + lines)
	clock := func() time.Time { return madeup.Morning }
	testkit.Check(t, Run(input, &output, w, clock))
	return strings.Split(strings.TrimSpace(output.String()), "\n")[1:]
}

var requests = map[string]string{
	`{"v":2,"method":"route","open":{"models":[{"provider":"a","id":"odd","contextWindow":1.5},{"provider":"acme",` +
		`"id":"mid"}]}}`: `a/odd is left out of the pool`,
	`{"v":2,"method":"task.route","params":{"direct":[{"type":"message","message":{"role":"user"},` +
		`"size":{"images":1}}]}}`: `"model":"acme/mid"`,
	`not json`:                                       `"code":"protocol"`,
	`{"v":0,"id":7}`:                                 "run `pi-auto install` again",
	`{"v":2,"id":7,"method":"rout"}`:                 `{"id":7,"error":{"code":"failed","message":"unknown method`,
	`{"v":2,"method":"route","params":[]}`:           "bad params for route",
	`{"v":2,"method":"route","params":{"leaf":"x"}}`: "never sent",
	`{"v":2,"method":"route","params":{"leaf":"a","pin":"@high"},"entries":[{"type":"message","id":"a",` +
		`"message":{"role":"user"},"size":{"chars":9}}]}`: `"model":"orbit/big"`,
	`{"v":2,"method":"failover","params":{"turn":{}}}`: `"moves":false`,
	`{"v":2,"method":"route","params":{"direct":[{"type":"compaction","firstKeptEntryIndex":3}],` +
		`"classified":{"reply":"mode=low"}}}`: `"model":"acme/small"`,
	`{"v":2,"method":"pin",` +
		`"params":{"text":"@low hi"}}`: `{"pin":"@low","text":"hi"}`,
	`{"v":2,"method":"resolve","params":{"hint":"ultra",` +
		`"config":{"log":1}}}`: "cfg:1: log",
	`{"v":2,"method":"answer","params":{"model":"a/b",` +
		`"status":429}}`: `"result":{"text":""}`,
	`{"v":2,"method":"status"}`: "none yet",
	`{"v":2,"method":"subagent","params":{"agent":{"name":"oracle"},` +
		`"ceiling":"low"}}`: `"model":"orbit/top","thinkingLevel":"low"`,
	`{"v":2,"method":"subagent.command","params":{"args":"explain \u001b[2J"}}`: `\\x1b[2J`,
	`{"v":2,"method":"task.route","params":{"profile":"fav"}}`:                  `"code":"config-missing"`,
	`{"v":2,"method":"task.menu","params":{"tasks":[{"id":"a/b"}]}}`:            `"profile":"fast"`,
	`{"v":2,"method":"task.save","params":{"task":"a/b","profile":"fav"}}`:      `"result":{}`,
}

func TestEachRequestHasItsAnswer(t *testing.T) {
	for line, want := range requests {
		testkit.Mentions(t, exchange(t, line)[0], want)
	}
}

func FuzzEveryLineIsAnsweredOnce(f *testing.F) {
	for line := range requests {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		// These make the server use a folder of the sender's choice.
		if strings.TrimSpace(line) == "" || strings.Contains(line, "\n") ||
			strings.Contains(strings.ToLower(line), "project") {
			t.Skip()
		}
		answers := exchange(t, line+"\n"+`{"v":2,"id":99,"method":"task.config"}`)
		if len(answers) != 2 || !json.Valid([]byte(answers[0])) || !strings.HasPrefix(answers[1], `{"id":99,"result"`) {
			t.Errorf("%q", answers)
		}
	})
}
