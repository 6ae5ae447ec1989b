package difficulty

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

const (
	charsPerToken  = 4
	tokensPerImage = 1_200
	recentMessages = 12
)

// History is all that a decision needs to know of a conversation. Its size is
// fixed, so a decision takes the same time however long the conversation is.
// The zero value is an empty conversation.
type History struct {
	// Turn describes the latest user turn so far.
	Turn Turn
	// HasImage is set while an image is in the context.
	HasImage bool
	// Answered is set once any model has replied.
	Answered bool

	recentTools uint16 // one bit a message, the latest lowest
	tokens      int    // the last response's count, plus images since
	chars       int    // added since
	standing    int    // characters of instructions, which outlast a compaction
}

// Turn is what has happened since the user last wrote.
type Turn struct {
	PromptLength int
	Requests     int
	// Steers is set when the user wrote between a tool's result and the model's next reply.
	Steers bool
	// Edited is set once a tool has changed a file.
	Edited bool
}

// Content is the size of one message.
type Content struct {
	Chars  int `json:"chars,omitempty"`
	Images int `json:"images,omitempty"`
}

// Text returns the size of a message that is just text.
func Text[T ~string | ~[]byte](text T) Content { return Content{Chars: countChars([]byte(text))} }

const highBits = 0x8080808080808080

// Reading sessions counts all their text, and utf8.RuneCount would be most of the work.
func countChars(text []byte) int {
	// A byte that starts with the bits 10 continues a character.
	continuing := func(word uint64) int { return bits.OnesCount64(word &^ (word << 1) & highBits) }
	word := func(at []byte) uint64 { return binary.LittleEndian.Uint64(at) }
	chars := len(text)
	for ; len(text) >= 32; text = text[32:] {
		if a, b, c, d := word(text), word(text[8:]), word(text[16:]), word(text[24:]); (a|b|c|d)&highBits != 0 {
			chars -= continuing(a) + continuing(b) + continuing(c) + continuing(d)
		}
	}
	for i := range len(text) {
		if !utf8.RuneStart(text[i]) {
			chars--
		}
	}
	return chars
}

// OfTokens returns content of about that many tokens.
func OfTokens(tokens int) Content { return Content{Chars: tokens * charsPerToken} }

// Tokens estimates the tokens in the content.
func (c Content) Tokens() int {
	return (c.Chars+charsPerToken-1)/charsPerToken + c.Images*tokensPerImage
}

// AddInstructions adds context that is not a message of the conversation.
func (h *History) AddInstructions(c Content) {
	h.chars += c.Chars
	h.standing += c.Chars
}

// AddMessage adds a message for which no token count is known.
func (h *History) AddMessage(c Content, isToolResult bool) {
	h.chars += c.Chars
	h.tokens += c.Images * tokensPerImage
	h.HasImage = h.HasImage || c.Images > 0
	h.recentTools <<= 1
	if isToolResult {
		h.recentTools |= 1
	}
}

// AddPrompt adds a message of the user's, which starts a turn.
func (h *History) AddPrompt(c Content, promptLength int) {
	h.Turn = Turn{PromptLength: promptLength, Steers: h.recentTools&1 == 1}
	h.AddMessage(c, false)
}

// AddResponse adds a reply. Its content counts only when the provider reported no prompt tokens.
func (h *History) AddResponse(c Content, promptTokens, outputTokens int) {
	h.AddMessage(c, false)
	if promptTokens > 0 {
		h.SetContextTokens(promptTokens + outputTokens)
	}
	h.Turn.Requests++
	h.Answered = true
}

// Compacted returns the history with only the instructions left in its context.
func (h *History) Compacted() History {
	return History{Turn: h.Turn, Answered: h.Answered, chars: h.standing, standing: h.standing}
}

// SetContextTokens replaces the estimate of the context's size.
func (h *History) SetContextTokens(tokens int) { h.tokens, h.chars = tokens, 0 }

// SetToolResults replaces the count of recent tool results.
func (h *History) SetToolResults(count int) { h.recentTools = 1<<min(count, recentMessages) - 1 }

// ContextTokens estimates the size of the next request's prompt.
func (h *History) ContextTokens() int { return h.tokens + Content{Chars: h.chars}.Tokens() }

// Signals returns the inputs of the score.
func (h *History) Signals() Signals {
	return Signals{
		ContextTokens: h.ContextTokens(),
		PromptLength:  h.Turn.PromptLength,
		ToolResults:   bits.OnesCount16(h.recentTools & (1<<recentMessages - 1)),
	}
}
