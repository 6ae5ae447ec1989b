package subagent

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// An Agent is what is known of a subagent that is about to start.
type Agent struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Tools       []string `json:"tools"`
	// TaskTokens is the estimated size of its task.
	TaskTokens int `json:"-"`
}

// roleWords are looked for in names and descriptions. A description mentions
// much in passing ("follows the plan"), so nameWords count only in names.
var (
	roleWords = [len(Tiers)]string{
		Fast: "scout scouts quick recon probe triage",
		Research: "research researcher researches history docs documentation explore explorer explores librarian " +
			"searches summarizer summarizes",
		Build: "worker coder implementer implement implements implementation developer builder fixer fixes " +
			"refactor refactors writer writes edits tester",
		Reason: "review reviews reviewer audit audits auditor security correctness critic verifier verifies " +
			"validator debugger",
		Architect: "architect architects architecture strategist planner",
		Oracle:    "advisor adviser arbiter arbitrates",
	}
	nameWords = [len(Tiers)]string{
		Fast:      "fast check checker lint linter",
		Research:  "search finder reader analyst analyzer analyser",
		Build:     "build code dev develop fix editor test delegate",
		Reason:    "verify debug",
		Architect: "plan planning spec specs specification design designer",
		Oracle:    "oracle",
	}
	// These say that an agent looks at something, not at what.
	weakWords = []string{"check", "checker", "analyst", "analyzer", "analyser", "code", "test"}

	writingTools = []string{"write", "edit", "bash"}
	readingTools = []string{"read", "grep", "find", "ls", "web_search", "fetch_content"}
)

type word struct {
	tier           Tier
	weak, nameOnly bool
}

var vocabulary = sync.OnceValue(func() map[string]word {
	words := map[string]word{}
	for _, tier := range Tiers {
		for text := range strings.FieldsSeq(roleWords[tier]) {
			words[text] = word{tier: tier}
		}
		for text := range strings.FieldsSeq(nameWords[tier]) {
			words[text] = word{tier, slices.Contains(weakWords, text), true}
		}
	}
	return words
})

// A description says what the agent is in its first sentences.
const descriptionStart = 400

// Classify returns an agent's tier and why: from whole words of its name, else
// of its description, else from its tools.
func Classify(agent *Agent) (Tier, string) {
	// A name ends in what the agent is: a plan-reviewer reviews, a review-planner plans.
	var weak string
	for _, text := range slices.Backward(wordsOf(agent.Name)) {
		if found, known := vocabulary()[text]; known && !found.weak {
			return found.tier, fmt.Sprintf("its name has the word %q", text)
		} else if known && weak == "" {
			weak = text
		}
	}
	if weak != "" {
		return vocabulary()[weak].tier, fmt.Sprintf("its name has the word %q", weak)
	}
	for _, text := range wordsOf(agent.Description[:min(len(agent.Description), descriptionStart)]) {
		if found, known := vocabulary()[text]; known && !found.nameOnly {
			return found.tier, fmt.Sprintf("its description has the word %q", text)
		}
	}
	if tool, found := firstOf(agent.Tools, writingTools); found {
		return Build, "it has the tool " + tool
	}
	if tool, found := firstOf(agent.Tools, readingTools); found {
		return Research, "it has the tool " + tool + " and none that writes"
	}
	if len(agent.Tools) > 0 {
		return Fast, "nothing is known of it, and it has no tool that writes"
	}
	return Build, "nothing is known of it"
}

func firstOf(tools, wanted []string) (string, bool) {
	for _, tool := range tools {
		if tool = strings.ToLower(strings.TrimSpace(tool)); slices.Contains(wanted, tool) {
			return tool, true
		}
	}
	return "", false
}

// wordsOf splits at anything but letters, and where camelCase starts a word.
func wordsOf(text string) (words []string) {
	start, previous := 0, ' '
	for i, r := range text + " " {
		letter := unicode.IsLetter(r)
		if unicode.IsLetter(previous) && (!letter || unicode.IsLower(previous) && unicode.IsUpper(r)) {
			words, start = append(words, strings.ToLower(text[start:i])), i
		} else if !unicode.IsLetter(previous) {
			start = i
		}
		previous = r
	}
	return words
}
