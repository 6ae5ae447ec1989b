package model

import (
	"strings"
	"testing"

	"pi-auto/internal/testkit"
)

func TestAPoolMayBeTypedOrWrittenByAScript(t *testing.T) {
	pool, err := ParsePool("p", []byte(`[ // mine
		{"provider": "a", "id": "b", "contextWindow": 32000.0, "reasoning": true,
		"thinkingLevelMap": {"off": null}, "headers": {"x": "y"},},
	]`))
	testkit.Check(t, err)
	testkit.Equal(
		t,
		[]Model{{Provider: "a", ID: "b", ContextWindow: 32_000, Reasoning: true, ThinkingLevelMap: LevelMap{Off: Removed}}},
		pool,
	)
}

func TestABadPoolIsRefusedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"[\n{\"cost\": {\"input\": \"1\"}}]": "p:2: input: expected a number, not string",
		`{"models": []}`:                     "p:1: expected a list",
		`[]`:                                 "no models",
		`[{"id": "b"}]`:                      `model number 1 needs both "provider" and "id"`,
		strings.Repeat("[", 1<<19):           "nested deeper",
		`[{"provider": "a", "id": "b"}, {"provider": "a", "id": "b", "reasoning": true}]`: "both a/b, but differ",
	} {
		_, err := ParsePool("p", []byte(text))
		testkit.Fails(t, err, want)
	}
}
