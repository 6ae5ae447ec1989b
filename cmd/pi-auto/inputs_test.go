package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-auto/costs"
	"pi-auto/test/madeup"
)

// Lengths of prompts that by-length.json sends to the weaker and to the stronger model.
const short, long = 10, 2_000

// Six sessions are enough for an interval, and too few to tune.
var sixSessions = []string{"a", "b", "c", "d", "e", "f"}

// writeSessions writes six like sessions on orbit/top and returns their folder. Each has an easy turn of 7 requests
// and, an hour later, a hard one of 35, with prompts of the given lengths. Every request has 10,000 tokens in and
// 1,100 out, and was billed $0.10. A compaction of $0.25 ends the session. No cost comes to an exact half cent,
// which CPUs could round either way.
// Any more names add sessions of the same kind.
func (s *sandbox) writeSessions(easyPrompt, hardPrompt int, more ...string) string {
	for day, name := range slices.Concat(sixSessions, more) {
		session := madeup.NewSession(name, madeup.Morning.AddDate(0, 0, day), madeup.Pool()[3])
		for _, turn := range []struct{ prompt, requests int }{{easyPrompt, 7}, {hardPrompt, 35}} {
			session.Say("user", strings.Repeat("x", turn.prompt))
			for i := range turn.requests {
				usage := madeup.Object{"cacheRead": 10_000, "output": 1_100, "cost": madeup.Object{"total": 0.10}}
				if i == 0 {
					usage["cacheRead"], usage["cacheWrite"] = 0, 10_000
				}
				reply := madeup.Object{"role": "assistant", "provider": "orbit", "model": "top", "usage": usage}
				session.Entry("message", madeup.Object{"message": reply})
			}
			session.Now = session.Now.Add(time.Hour)
		}
		usage := madeup.Object{"cost": madeup.Object{"total": 0.25}}
		session.Entry("compaction", madeup.Object{"summary": "A made-up summary.", "usage": usage})
		s.write("small/"+name+".jsonl", session.String())
	}
	return "small"
}

// writeSwellingSessions writes six like sessions on orbit/top and returns their folder. Each is one turn of 35
// requests. The context is 10,000 tokens until the 29th, which has 20,000, and the last six have the given size.
func (s *sandbox) writeSwellingSessions(largest int) string {
	for day, name := range sixSessions {
		session := madeup.NewSession(name, madeup.Morning.AddDate(0, 0, day), madeup.Pool()[3]).Say("user", "go")
		contexts := slices.Concat(slices.Repeat([]int{10_000}, 28), []int{20_000}, slices.Repeat([]int{largest}, 6))
		cached := 0
		for _, context := range contexts {
			session.Reply(costs.Cached(context, cached, 1_100))
			cached = context
		}
		s.write("swelling/"+name+".jsonl", session.String())
	}
	return "swelling"
}

// writeWarmSession writes a session whose large context is still cached on orbit/big, and returns its name.
func (s *sandbox) writeWarmSession() string {
	session := madeup.NewSession("w", madeup.Morning.Add(29*time.Minute), madeup.Pool()[2])
	session.Say("user", "plan it").Reply(costs.Usage{CacheWrite: 150_000, Output: 400})
	s.write("warm.jsonl", session.String())
	return "warm.jsonl"
}

// writeOutcomes writes the results of two models on 12 easy and 8 hard tasks, with prompts of the given lengths,
// and returns their folder.
//
//	         cost   easy tasks resolved   hard tasks resolved
//	weak      $1            11                     0
//	strong   $12            12                     6
func (s *sandbox) writeOutcomes(easyPrompt, hardPrompt int) string {
	tasks, rows := "", "task,model,effort,resolved,cost_usd,requests\n"
	resolved := map[bool]int{true: 1}
	for i := range 20 {
		prompt, requests := easyPrompt, 5
		if i >= 12 {
			prompt, requests = hardPrompt, 50
		}
		tasks += fmt.Sprintf(`{"task": "t%d", "prompt_chars": %d}`+"\n", i, prompt)
		rows += fmt.Sprintf("t%d,weak,low,%d,1,%d\n", i, resolved[i < 11], requests)
		rows += fmt.Sprintf("t%d,strong,high,%d,12,30\n", i, resolved[i < 18])
	}
	s.write("outcomes/tasks.jsonl", tasks)
	s.write("outcomes/outcomes.csv", rows)
	return "outcomes"
}
