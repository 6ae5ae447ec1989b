package serve

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"

	"pi-auto/conversation"
	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
	"pi-auto/workspace"
)

// ask calls a method at the end of a session, whose entries get the IDs e1, e2 and so on.
func ask(t *testing.T, method string, params object, session ...object) string {
	t.Helper()
	var entries []object
	for i, entry := range session {
		entry = maps.Clone(entry)
		entry["id"] = fmt.Sprint("e", i+1)
		entries, params["leaf"] = append(entries, entry), entry["id"]
	}
	line, err := json.Marshal(object{"v": ProtocolVersion, "method": method, "params": params, "entries": entries})
	testkit.Check(t, err)
	return exchange(t, string(line))[0]
}

func stored(customType, data string) object {
	return object{"type": "custom", "customType": customType, "data": json.RawMessage(data)}
}

var userPrompt = object{"type": "message", "message": object{"role": "user", "content": "fix it"}}

func replyOf(provider, id string) object {
	reply := object{"role": "assistant", "provider": provider, "model": id, "usage": object{"input": 2000, "output": 9}}
	return object{"type": "message", "message": reply}
}

func TestEachWordChangesItsOwnPartOfTheHold(t *testing.T) {
	before := stored("pi-auto.hold", `{"version":1,"model":"acme/mid","pin":"@low","thinkingLevel":"minimal"}`)
	for words, want := range map[string]string{
		"High":           `{"hold":{"model":"acme/mid","pin":"@high"},"text":"held on acme/mid, at high until /auto reset"}`,
		"orbit/top:low":  `{"hold":{"model":"orbit/top:low"},`,
		"reset":          `{"hold":{},`,
		"high find it":   "takes nothing after it",
		"reset it all":   "takes nothing after it",
		"ulta":           `did you mean \"ultra\"?`,
		"orbit/tiny-one": `"error"`,
	} {
		testkit.Mentions(t, ask(t, "steer", object{"words": words, "routed": true}, before), want)
	}
}

func TestOffTheRouterOnlyAModeHasToWait(t *testing.T) {
	testkit.Mentions(t, ask(t, "steer", object{"words": "high"}), "it applies once you select pi-router/auto")
	testkit.Mentions(t, ask(t, "steer", object{"words": "acme/mid"}), `"held on acme/mid until /auto reset"`)
}

func TestAWholeWordIsNotCompletedToAModel(t *testing.T) {
	c := conversation.New(workspace.Workspace{})
	c.Open("", true, append(madeup.Pool(), madeup.Model("acme", "mid-ultra", 1, 4, 200_000)))
	offered := func(typed string) (values []string) {
		for _, choice := range c.Completions(typed) {
			values = append(values, choice.Value)
		}
		return values
	}
	testkit.Equal(t, []string{"ultra", "acme/mid-ultra"}, offered("ult"))
	testkit.Equal(t, 0, len(offered("ultra")))
	testkit.Equal(t, 0, len(offered("acme/mid")))
}

func TestNoChecklistIsAskedForUnlessTurnsAreHandedDown(t *testing.T) {
	testkit.Mentions(t, ask(t, "instructions", object{}), `"text":""`)
}

func retrying(turn object) object { return object{"words": "retry", "routed": true, "lastTurn": turn} }

func TestARetryThatCannotRunSaysWhy(t *testing.T) {
	turn, reply := object{"start": "e1", "said": []string{"fix it"}}, replyOf("orbit", "top")
	byHand := object{"words": "retry", "lastTurn": turn}
	testkit.Mentions(t, ask(t, "steer", byHand, userPrompt, reply), `"error"`, "picked this model by hand")
	running := retrying(object{"start": "e1", "said": []string{"fix it"}, "running": true})
	testkit.Mentions(t, ask(t, "steer", running, userPrompt, reply), `"error"`, "a turn is running")
	testkit.Mentions(t, ask(t, "steer", retrying(object{})), `"error"`, "no turn to retry")
	testkit.Mentions(t, ask(t, "steer", retrying(turn), userPrompt), `"error"`, "no model has answered")
}

func TestARetryObeysAHoldThatWasMadeAfterTheTurn(t *testing.T) {
	query := retrying(object{"start": "e1", "said": []string{"@model:orbit/top fix it"}})
	hold := stored("pi-auto.hold", `{"version":1,"model":"acme/small"}`)
	answer := ask(t, "steer", query, userPrompt, replyOf("orbit", "top"), hold)
	testkit.Mentions(t, answer, "trying again on acme/small", `"prompt":"fix it\n`)
}

// A pi-auto.retry entry as version 1 stores it. Later releases must go on reading it.
const retryVersionOne = `{"version":1,"rejected":[{"model":"orbit/top","thinkingLevel":"medium"}],` +
	`"briefing":"\n\n---\nthe first briefing","notes":["tabs"],"changed":["b.go"]}`

func TestASecondRetryBuildsOnTheStoredFirst(t *testing.T) {
	query := retrying(object{
		"start": "e2", "said": []string{"fix it\n\n---\nthe first briefing", "and test it"},
		"changed": []string{"b.go", "a.go"}, "earlier": json.RawMessage(retryVersionOne),
	})
	query["words"] = "retry spaces too"
	line := ask(t, "steer", query, stored("pi-auto.retry", retryVersionOne), userPrompt, replyOf("orbit", "big"))
	var answer struct{ Result conversation.Steering }
	testkit.Check(t, json.Unmarshal([]byte(line), &answer))
	retry := answer.Result.Retry
	if retry == nil {
		t.Fatal(line)
	}

	const briefing = `

---
An earlier attempt at this was turned down.
The user's note on it: tabs
The user's note on it: spaces too
It changed these files, and the changes are still there:
- "a.go"
- "b.go"`
	testkit.Equal(t, "fix it\n\nand test it"+briefing, retry.Prompt)
	testkit.Equal(t, briefing, retry.Tries.Briefing)
	testkit.Mentions(t, retry.Notice, "acme/mid")
	testkit.Mentions(t, line, `"rejected":[{"model":"orbit/top","thinkingLevel":"medium"},{"model":"orbit/big"`)
}
