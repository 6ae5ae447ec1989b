package difficulty

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// An East Asian character says about as much as three Latin ones.
const wideCharacter = 3

// OwnWords returns a prompt without the blocks that the agent put into it.
func OwnWords(prompt string) string {
	for _, tag := range [...]string{"skill", "system-reminder", "file"} {
		prompt = withoutBlocks(prompt, "<"+tag, "</"+tag+">")
	}
	return strings.TrimSpace(prompt)
}

// PromptLength returns the length of the user's own words in a prompt.
func PromptLength(prompt string) int {
	words := OwnWords(prompt)
	// Windows line ends must not make a prompt look longer.
	length := -strings.Count(words, "\r\n")
	for {
		plain := leadingASCII(words)
		if length += plain; plain == len(words) {
			return length
		}
		r, size := utf8.DecodeRuneInString(words[plain:])
		words = words[plain+size:]
		length++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			length += wideCharacter - 1
		}
	}
}

// leadingASCII counts the bytes before the first that is not ASCII. A pasted prompt can be megabytes of it.
func leadingASCII(text string) (count int) {
	for count+8 <= len(text) && binary.LittleEndian.Uint64([]byte(text[count:count+8]))&highBits == 0 {
		count += 8
	}
	for count < len(text) && text[count] < utf8.RuneSelf {
		count++
	}
	return count
}

func withoutBlocks(text, opening, closing string) string {
	if !strings.Contains(text, opening) {
		return text
	}
	var kept strings.Builder
	for {
		before, inside, found := strings.Cut(text, opening)
		if !found {
			break
		}
		if inside == "" || !strings.ContainsRune("> \t\r\n", rune(inside[0])) {
			kept.WriteString(before + opening)
			text = inside
			continue
		}
		_, after, closed := strings.Cut(inside, closing)
		if !closed {
			break
		}
		kept.WriteString(before)
		text = after
	}
	return kept.String() + text
}
