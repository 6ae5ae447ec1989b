package datasets

import (
	"fmt"
	"testing"

	"pi-auto/canonical"
	"pi-auto/internal/testkit"
	"pi-auto/model"
)

func aaEntry(name, slug string) string {
	return fmt.Sprintf(`{"name": %q, "slug": %q, "evaluations": {"artificial_analysis_intelligence_index": 40},
		"pricing": {"price_1m_input_tokens": 1, "price_1m_output_tokens": 5}}`, name, slug)
}

func TestASlugFindsTheProvidersModel(t *testing.T) {
	for _, c := range []struct {
		name, slug, id string
		effort         model.Level
	}{
		{"Claude 4.5 Haiku (Reasoning)", "claude-4-5-haiku-reasoning", "claude-haiku-4-5-20251001", model.NoLevel},
		{"Claude 4.5 Haiku (Non-reasoning)", "claude-4-5-haiku", "anthropic/claude-haiku-4.5", model.Off},
		{"Claude 4 Sonnet (Reasoning)", "claude-4-sonnet-thinking", "claude-sonnet-4", model.NoLevel},
		{"Claude 3.5 Sonnet (Oct '24)", "claude-35-sonnet", "claude-3-5-sonnet-20241022", model.NoLevel},
		{"Claude Opus 5 (Adaptive Reasoning, Max Effort)", "claude-opus-5-adaptive", "claude-opus-5", model.Max},
		{"Claude Opus 5 (Non-reasoning)", "claude-opus-5-non-reasoning-low-effort", "claude-opus-5", model.Off},
		{"Nova 2.0 Lite (medium)", "nova-2-0-lite-reasoning-medium", "nova-2.0-lite", model.Medium},
		{"GPT-6.2 Sol", "gpt-6-2-sol-xhigh", "gpt-6.2-sol", model.XHigh},
		{"GPT-6.1 Terra", "gpt-6-1-terra-non-reasoning", "gpt-6.1-terra", model.Off},
		{"Qwen3 32B (Reasoning)", "qwen3-32b-instruct-reasoning", "qwen/qwen3-32b", model.NoLevel},
		{"Llama 3.3 Instruct 70B", "llama-3-3-instruct-70b", "meta-llama/Llama-3.3-70B-Instruct", model.NoLevel},
		{"Kimi K2 Thinking", "kimi-k2-thinking", "kimi-k2-thinking", model.NoLevel},
		{"Qwen4 Max (max)", "qwen4-max", "qwen4-max", model.Max},
		{"Qwen4 Max (max)", "qwen4-max-max", "qwen4-max", model.Max},
		{"", "mistral-medium", "mistral-medium", model.NoLevel},
	} {
		t.Run(c.slug, func(t *testing.T) {
			parsed := imported(t, `{"data": [`+aaEntry(c.name, c.slug)+`]}`)
			rows, inherited := parsed.Source.NewEdition("e", "", parsed.Rows).Match(canonical.NameOf("any", c.id))
			testkit.Equal(t, []any{1, false, c.effort}, []any{len(rows), inherited, Best(rows).Effort})
		})
	}
}
