package testkit

import "testing"

func TestRoundingRemovesOnlyNoise(t *testing.T) {
	for text, want := range map[string]string{
		"[0.30000000000000004, 2.9999999999999996]":  "[0.3, 3]",
		"0.12345678849999999 0.12345678850000002":    "0.123456788 0.123456788",
		"-1.1102230246251565e-16":                    "0",
		"77.61234567891":                             "77.6123457",
		"$1.50 for 1234567890123 tokens on gpt-5.10": "$1.50 for 1234567890123 tokens on gpt-5.10",
	} {
		Equal(t, want, RoundFloats(text))
	}
}
