package model

import (
	"slices"
	"strings"

	"pi-auto/costs"
)

// A Model is the part of a Pi model object that routing needs. It has no
// place for an address, key or header, so none can be stored by accident.
type Model struct {
	Provider         string       `json:"provider"`
	ID               string       `json:"id"`
	API              string       `json:"api,omitempty"`
	Reasoning        bool         `json:"reasoning"`
	ThinkingLevelMap LevelMap     `json:"thinkingLevelMap,omitzero"`
	Input            []string     `json:"input,omitempty"`
	Cost             costs.Prices `json:"cost"`
	ContextWindow    int          `json:"contextWindow,omitempty"`
	PromptCache      PromptCache  `json:"promptCache,omitzero"`
	Compat           Compat       `json:"compat,omitzero"`
	// ScopedLevel is the level that the session's model scope fixes, if any.
	ScopedLevel Level `json:"scopedLevel,omitempty"`
}

// A LevelMap says which levels a model adds or lacks.
type LevelMap struct {
	Off     Mapping `json:"off,omitempty"`
	Minimal Mapping `json:"minimal,omitempty"`
	Low     Mapping `json:"low,omitempty"`
	Medium  Mapping `json:"medium,omitempty"`
	High    Mapping `json:"high,omitempty"`
	XHigh   Mapping `json:"xhigh,omitempty"`
	Max     Mapping `json:"max,omitempty"`
}

// A Mapping tells a level that is absent from the map from one that is null.
type Mapping uint8

// What a level map can say of a level.
const (
	Unmentioned Mapping = iota
	Mapped
	Removed
)

// UnmarshalJSON keeps only whether the value is null.
func (m *Mapping) UnmarshalJSON(value []byte) error {
	*m = Mapped
	if string(value) == "null" {
		*m = Removed
	}
	return nil
}

// MarshalJSON is the inverse of UnmarshalJSON.
func (m Mapping) MarshalJSON() ([]byte, error) {
	if m == Removed {
		return []byte("null"), nil
	}
	return []byte("true"), nil
}

// PromptCache holds the lifetimes of a model's prompt cache, in seconds.
type PromptCache struct {
	Short float64 `json:"short,omitempty"`
	// Long applies under long retention.
	Long float64 `json:"long,omitempty"`
}

// Compat holds the traits of a model's API that affect its cache.
type Compat struct {
	SupportsMidConvoEffort bool `json:"supportsMidConvoEffort,omitempty"`
	ForceAdaptiveThinking  bool `json:"forceAdaptiveThinking,omitempty"`
}

// Key returns "provider/id".
func (m *Model) Key() string { return m.Provider + "/" + m.ID }

// Virtual reports whether the model is a router rather than a target.
func (m *Model) Virtual() bool { return m.API == "pi-virtual" || m.Provider == "pi-router" }

// SeesImages reports whether the model takes image input.
func (m *Model) SeesImages() bool { return slices.Contains(m.Input, "image") }

// SignsToolCalls reports whether the model refuses a turn with tool calls that it did not sign itself,
// as Gemini does from version 3. Pi's other ways to reach Gemini get around that.
func (m *Model) SignsToolCalls() bool {
	native := m.API == "google-generative-ai" || m.API == "google-vertex" ||
		m.API == "" && (m.Provider == "google" || m.Provider == "google-vertex")
	return native && !strings.HasPrefix(m.ID, "gemini-2") && !strings.HasPrefix(m.ID, "gemma")
}

// Window returns the context window, with Pi's default for a bare model.
func (m *Model) Window() int {
	if m.ContextWindow <= 0 {
		return 128_000
	}
	return m.ContextWindow
}

// Levels returns the levels that the model can run.
func (m *Model) Levels() Levels {
	if !m.Reasoning {
		return 1 << Off
	}
	var levels Levels
	given := m.ThinkingLevelMap
	for i, mapping := range [...]Mapping{
		given.Off, given.Minimal, given.Low, given.Medium, given.High, given.XHigh, given.Max,
	} {
		if level := Off + Level(i); mapping == Mapped || mapping == Unmentioned && level <= High {
			levels |= 1 << level
		}
	}
	return levels
}

// BaseProvider returns the provider behind a numbered Codex account such as
// "openai-codex-2", and any other provider as it is.
func BaseProvider(provider string) string {
	const codex = "openai-codex"
	number, numbered := strings.CutPrefix(provider, codex+"-")
	if numbered && number != "" && strings.Trim(number, "0123456789") == "" {
		return codex
	}
	return provider
}
