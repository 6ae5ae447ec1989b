package quota

import (
	"cmp"
	"fmt"
	"strings"
)

// An Event is a message of Codex's WebSocket: a reading of the plan, or an error.
type Event struct {
	Status  int            `json:"status"`
	Headers map[string]any `json:"headers"`
	Error   struct {
		Type            string  `json:"type"`
		Code            any     `json:"code"`
		ResetsInSeconds float64 `json:"resets_in_seconds"`
		ResetsAt        float64 `json:"resets_at"`
	} `json:"error"`
	// A reading with a name is of one model's own limit.
	LimitName        string `json:"limit_name"`
	MeteredLimitName string `json:"metered_limit_name"`
	RateLimits       struct {
		Primary   map[string]any `json:"primary"`
		Secondary map[string]any `json:"secondary"`
	} `json:"rate_limits"`
}

// addTo puts the event's figures under the names that they have as HTTP headers.
func (e *Event) addTo(h headers) {
	for name, value := range e.Headers {
		h.set(name, fmt.Sprint(value))
	}
	if reset := cmp.Or(e.Error.ResetsInSeconds, e.Error.ResetsAt); reset > 0 {
		h.set("retry-after", fmt.Sprint(reset))
	}
	prefix := "x-codex-"
	if name := cmp.Or(e.LimitName, e.MeteredLimitName); name != "" && name != "codex" {
		prefix += "own-"
		h.set(prefix+"limit-name", name)
	}
	windows := map[string]map[string]any{"primary-": e.RateLimits.Primary, "secondary-": e.RateLimits.Secondary}
	for window, fields := range windows {
		for field, value := range fields {
			h.set(prefix+window+strings.ReplaceAll(field, "_", "-"), fmt.Sprint(value))
		}
	}
}

// eventErrors returns the codes that the host leaves out of the error's text.
func (a *Answer) eventErrors() (codes string) {
	for _, event := range a.Events {
		code, _ := event.Error.Code.(string)
		codes += " " + event.Error.Type + " " + code
	}
	return codes
}
