package canonical

import (
	"testing"

	"pi-auto/internal/testkit"
)

func TestOnlyATagThatNamesAHostIsIgnored(t *testing.T) {
	index := NewIndex([]string{"glm-5.2", "kimi-k3", "gemma-4-31b"})
	for id, want := range map[string]string{
		"glm-5.2:cloud":                   "glm-5.2",
		"glm-5.3:cloud":                   "glm-5.2",
		"moonshotai/kimi-k3:tee":          "kimi-k3",
		"moonshotai/Kimi-K3-TEE":          "kimi-k3",
		"moonshotai/Kimi-K3:fireworks-ai": "kimi-k3",
		"kimi-k3-20260101:nitro:exacto":   "kimi-k3",
		"google/gemma-4-31b-it:tee":       "gemma-4-31b",
		"kimi-k3:batch":                   "",
		"kimi-k3:batch:floor":             "",
		"kimi-k3:free":                    "",
		"glm-5.2:9b":                      "",
		"glm-5.2:9b-cloud":                "",
		"glm-5.2:q4_K_M":                  "",
		"glm-5.2:latest":                  "",
	} {
		match, _ := index.Match(NameOf("any", id))
		testkit.Equal(t, []string{id, want}, []string{id, match.Row})
	}
	testkit.Equal(t, "gpt-oss:120b", Normalize("gpt-oss:120b-cloud"))
}
