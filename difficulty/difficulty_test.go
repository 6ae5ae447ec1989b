package difficulty

import (
	"strings"
	"testing"

	"pi-auto/frontier"
	"pi-auto/internal/testkit"
)

func TestScoreAndBuckets(t *testing.T) {
	testkit.Near(t, 0.3*0.5+0.5*0.25+0.2, Weights{0.3, 0.5, 0.2}.Score(Signals{64_000, 390, 12}))
	for score, want := range map[float64]frontier.Mode{
		0.299: frontier.Low, 0.30: frontier.Medium, 0.52: frontier.High, 0.74: frontier.Ultra,
		1: frontier.Ultra,
	} {
		testkit.Equal(t, want, Bucket(score))
	}
}

func TestSignalsCountFromTheLastReportedTokens(t *testing.T) {
	var h History
	h.AddInstructions(Content{Chars: 4_000})
	for range 7 {
		h.AddResponse(Content{Chars: 99_999}, 50_000, 500)
		h.AddMessage(Content{Chars: 400}, true)
	}
	h.AddPrompt(Content{Chars: 40, Images: 2}, 40)
	testkit.Equal(t, Signals{ContextTokens: 50_500 + 110 + 2_400, PromptLength: 40, ToolResults: 6}, h.Signals())
	compacted := h.Compacted()
	testkit.Equal(t, []any{1_000, false}, []any{compacted.ContextTokens(), compacted.HasImage})
}

func TestPromptLength(t *testing.T) {
	for prompt, want := range map[string]int{
		"a\r\nb": 3, "é继": 4, "<skill name=\"x\">long</skill>\n\nhi": 2, "<skill>unclosed": 15,
	} {
		testkit.Equal(t, want, PromptLength(prompt))
	}
}

func FuzzCuttingAPinLosesNothingElse(f *testing.F) {
	for _, seed := range []string{
		"", "@", "@high", " @Ultra\tgo", "@highlight.ts", "@model:", "@model:a/b:low x", "@hİgh x",
		"<skill <skill>", "@low\u3000继续",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, prompt string) {
		pin, rest := CutPin(prompt)
		testkit.Equal(t, words(prompt), words(string(pin)+" "+rest))
		if pin == "" && rest != prompt || PromptLength(prompt) > 3*len(prompt) {
			t.Errorf("%q gives %q and a length of %d", prompt, rest, PromptLength(prompt))
		}
	})
}

func words(text string) []string { return strings.Fields(strings.ReplaceAll(text, "\uFEFF", "")) }

func TestAPinMayFollowAttachmentsButNotHideInOne(t *testing.T) {
	for prompt, want := range map[string]Pin{
		`<skill name="s">rules</skill>` + "\n\n@model:a/b go": "@model:a/b",
		`<file name="f">text</file> @high go`:                 "@high",
		`<file name="f"></file> @model:a/b </file> go`:        "",
		`look at <file name="f"></file> @model:a/b`:           "",
	} {
		testkit.Equal(t, want, PinAfterAttachments(prompt))
	}
}
