package canonical

import "strings"

// inUsualOrder settles the names whose words are published in two orders.
func inUsualOrder(name string) string {
	// claude-4-5-haiku is claude-haiku-4-5.
	if rest, isClaude := strings.CutPrefix(name, "claude-"); isClaude {
		words := strings.TrimLeft(rest, "0123456789-")
		version, numbered := strings.CutSuffix(rest[:len(rest)-len(words)], "-")
		if line, _, _ := strings.Cut(words, "-"); numbered && line != "" {
			return "claude-" + line + "-" + version + words[len(line):]
		}
	}
	// llama-3-3-instruct-70b is llama-3-3-70b-instruct.
	model, size, _ := strings.Cut(name, "-instruct-")
	if billions, sized := strings.CutSuffix(size, "b"); sized && isNumber(billions) {
		return model + "-" + size + "-instruct"
	}
	return name
}
