package claude

import (
	"encoding/json"
	"strings"
	"time"

	"pi-auto/costs"
	"pi-auto/router/quota"
)

// A Usage is a request's tokens as a plugin is told them.
type Usage struct {
	// Model is the one that answered. A compaction's names none.
	Model      string `json:"model"`
	Input      int    `json:"input_tokens"`
	Output     int    `json:"output_tokens"`
	CacheRead  int    `json:"cache_read_input_tokens"`
	CacheWrite int    `json:"cache_creation_input_tokens"`
	LongWrite  int    `json:"ephemeral_1h_input_tokens"`
}

// Tokens returns the usage in the router's terms.
func (u *Usage) Tokens() costs.Usage {
	return costs.Usage{
		Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite, LongWrite: u.LongWrite,
	}
}

// A RateLimit is one window, as a plugin is told it.
type RateLimit struct {
	Kind        string    `json:"kind"`
	PercentUsed float64   `json:"percentUsed"`
	ResetsAt    time.Time `json:"resetsAt"`
}

var windowLengths = map[string]time.Duration{"five_hour": 5 * time.Hour, "seven_day": 7 * 24 * time.Hour}

// Readings returns the windows of the subscription. A gateway's limit on spend is none: that is cash.
func Readings(limits []RateLimit, now time.Time) (readings quota.Readings) {
	for _, limit := range limits {
		for span, length := range windowLengths {
			family, found := strings.CutPrefix(limit.Kind, span)
			if !found {
				continue
			}
			if limit.ResetsAt.IsZero() {
				limit.ResetsAt = now.Add(length)
			}
			readings = append(readings, quota.Reading{
				Family: strings.TrimPrefix(family, "_"), Slot: span, Minutes: int(length.Minutes()),
				Used: min(max(limit.PercentUsed/100, 0), 1), ResetsAt: limit.ResetsAt.UTC(),
			})
		}
	}
	return readings
}

// An Effort is a request's. Claude Code may give a number in place of a level, which reads as none.
type Effort string

// UnmarshalJSON keeps only a level's name.
func (e *Effort) UnmarshalJSON(value []byte) error {
	_ = json.Unmarshal(value, (*string)(e))
	return nil
}

// BareID returns a model's id without the mark of a larger window, as in "claude-opus-4-6[1m]".
func BareID(id string) string {
	id, _, _ = strings.Cut(id, "[")
	return id
}
