package model

import (
	"strings"
	"time"

	"pi-auto/costs"
)

// Lifetime returns the lifetime that Pi lists for long or short retention, or 0.
func (c PromptCache) Lifetime(long bool) time.Duration {
	seconds := c.Short
	if long {
		seconds = c.Long
	}
	return time.Duration(min(max(seconds, 0), costs.Largest) * float64(time.Second))
}

// IsClaude reports whether the model's cache follows Anthropic's terms.
func (m *Model) IsClaude() bool {
	return m.Provider == "anthropic" || strings.Contains(strings.ToLower(m.ID), "claude")
}

// SellsLongCache reports whether long retention gets the model a cache whose writes cost more.
func (m *Model) SellsLongCache() bool {
	return m.IsClaude() || m.PromptCache.Long > 0 && (m.API == "" || m.API == "anthropic-messages")
}

// CacheLifetime returns how long the model's prompt cache stays warm under long or short retention.
func (m *Model) CacheLifetime(long bool) time.Duration {
	switch listed := m.PromptCache.Lifetime(long); {
	case listed > 0:
		return listed
	case long && m.IsClaude():
		return time.Hour
	case long:
		return m.CacheLifetime(false)
	case m.IsClaude():
		return 5 * time.Minute
	}
	return 30 * time.Minute
}

// Refreshable reports whether a request at a level can be repeated with a tiny output cap and still hit its cache.
// Older Claude models take their thinking budget from that cap, and the budget is part of the cache's key.
func (m *Model) Refreshable(level Level) bool {
	return m.API != "anthropic-messages" || m.Compat.ForceAdaptiveThinking || level == Off || !m.Reasoning
}
