package quota

import (
	"slices"
	"strings"
	"unicode"
)

// A family is the models of a provider whose ids hold some words, such as "sonnet". As a cooldown's
// target it is written "anthropic/*sonnet*".
func familyTarget(provider, family string) string { return provider + "/*" + family + "*" }

func wordsOf(text string) []string {
	return strings.FieldsFunc(
		strings.ToLower(text),
		func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) },
	)
}

// dashed writes a name so that "GPT 5.5" and "gpt-5-5" are the same.
func dashed(text string) string { return strings.Join(wordsOf(text), "-") }

func hasWords(text, dashedWords string) bool {
	return strings.Contains("-"+dashed(text)+"-", "-"+dashedWords+"-")
}

// InFamily reports whether a model's id holds the words of a family, which are joined by dashes.
func InFamily(id, family string) bool { return hasWords(id, family) }

// covers reports whether a target is the model, its provider or its family.
func covers(target, provider, model string) bool {
	if target == provider || target == model {
		return true
	}
	if !strings.HasSuffix(target, "*") {
		return false
	}
	family, ours := strings.CutPrefix(strings.TrimSuffix(target, "*"), provider+"/*")
	return ours && hasWords(strings.TrimPrefix(model, provider), family)
}

// These words of an id are also those of plans and products, and so name no family.
var planWords = strings.Fields("pro max plus ultra free lite code coding codex chat preview latest plan")

var (
	// A word such as "large" names a family only in a sentence about a limit.
	limitSentence = lazyPattern(`[^.]*(?:limit|quota|allowance)[^.]*`)
	accountLimit  = lazyPattern(`\b(?:credits|balance|all models)\b`)
)

// targetNamedIn returns the model or its family if an error speaks of either, and otherwise "".
func targetNamedIn(text, model string) string {
	provider, id, _ := strings.Cut(model, "/")
	words := wordsOf(id[strings.LastIndexByte(id, '/')+1:])
	if len(words) == 0 || hasWords(text, strings.Join(words, "-")) {
		return model
	}
	// The first word is the brand, which the whole account shares.
	for _, word := range words[1:] {
		isName := len(word) >= 3 && !strings.ContainsFunc(word, unicode.IsDigit) && !slices.Contains(planWords, word)
		if isName &&
			slices.ContainsFunc(limitSentence().FindAllString(text, -1), func(s string) bool { return hasWords(s, word) }) {
			return familyTarget(provider, word)
		}
	}
	if hasWords(text, "model") && !accountLimit().MatchString(text) {
		return model
	}
	return ""
}

// The words of a header's name that say what is counted and over what time. Any other narrows the limit.
var countingWords = lazyPattern(`^(?:` + strings.Join(strings.Fields(`
	x anthropic openai codex rate limits? ratelimit\w* unified quota usage plan account org organization project user
	primary secondary window requests? tokens? input output total used percent utilization remaining
	\d+(?:s|m|h|d|w|mo) five seven seconds? min minutes? hours? hourly
	days? daily weeks? weekly months? monthly`), "|") + `)$`)

// familyOfLimit returns the words by which a limit's name singles out some models, or "".
func familyOfLimit(name, provider string) string {
	general := func(word string) bool { return countingWords().MatchString(word) || hasWords(provider, word) }
	return strings.Join(slices.DeleteFunc(wordsOf(name), general), "-")
}
