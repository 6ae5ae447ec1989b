package difficulty

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pi-auto/internal/testkit"
)

func FuzzAnInjectedBlockAddsNoLength(f *testing.F) {
	seeds := []string{"@high go", "<file", "<skill>a</skill>b", "你好\r\n", "@model:a/b <files>", "\xff"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, prompt string) {
		pin, rest := CutPin(prompt)
		if !strings.Contains(prompt, string(pin)) || !strings.HasSuffix(prompt, rest) {
			t.Errorf("cut into %q and %q", pin, rest)
		}
		if utf8.ValidString(prompt) {
			testkit.Equal(t, utf8.RuneCountInString(prompt), Text(prompt).Chars)
		}
		testkit.Equal(t, PromptLength(prompt), PromptLength(`<skill name="x">rules</skill>`+prompt))
	})
}
