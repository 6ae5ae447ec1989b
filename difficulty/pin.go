package difficulty

import (
	"slices"
	"strings"
	"unicode"

	"pi-auto/frontier"
)

// A Pin is a first word with which the user states the difficulty or the
// model: "@high", or "@model:provider/id". The empty Pin is none.
type Pin string

const (
	modelPin      = "@model:"
	byteOrderMark = '\uFEFF'
)

// CutPin splits a prompt into its pin, if it has one, and the rest.
func CutPin(prompt string) (Pin, string) {
	text := strings.TrimLeftFunc(prompt, func(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark })
	if !strings.HasPrefix(text, "@") {
		return "", prompt
	}
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		end = len(text)
	}
	pin := Pin(text[:end])
	_, isMode := pin.Mode()
	if _, isModel := pin.Model(); !isMode && !isModel {
		return "", prompt
	}
	return pin, strings.TrimLeftFunc(text[end:], unicode.IsSpace)
}

// PinAfterAttachments returns the pin that follows the skills and files that an agent puts in front of the
// user's words. It looks only past the last closing tag, so that nothing in a file can pose as a pin.
func PinAfterAttachments(prompt string) Pin {
	if !strings.HasPrefix(prompt, "<skill ") && !strings.HasPrefix(prompt, "<file ") {
		return ""
	}
	end := max(strings.LastIndex(prompt, "</skill>"), strings.LastIndex(prompt, "</file>"), 0)
	_, words, _ := strings.Cut(prompt[end:], ">")
	pin, _ := CutPin(words)
	return pin
}

// Mode returns the mode that the pin names, if it names one.
func (p Pin) Mode() (frontier.Mode, bool) {
	name, _ := strings.CutPrefix(string(p), "@")
	index := slices.Index(frontier.Low.Names(), strings.ToLower(name))
	return frontier.Mode(max(index, 0)), index >= 0
}

// Model returns the model that the pin names, if it names one.
func (p Pin) Model() (string, bool) {
	if len(p) < len(modelPin) || !strings.EqualFold(string(p[:len(modelPin)]), modelPin) {
		return "", false
	}
	return string(p[len(modelPin):]), true
}
