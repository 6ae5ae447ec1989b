package quota

import (
	"fmt"
	"testing"
	"time"

	"pi-auto/internal/testkit"
)

var (
	now      = time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)
	settings = Settings{Enabled: true, ReserveRatio: 0.05, DefaultCooldownMs: 600_000}
)

func outcome(answer Answer) string {
	if answer.Model == "" {
		answer.Model = "orbit/top"
	}
	if cooldown, starts := settings.Cooldown(answer, now); starts {
		return fmt.Sprint(cooldown.Target, " ", cooldown.Until.Sub(now))
	}
	return ""
}

var errorTexts = map[string]string{
	"400 Invalid schema for function 'get_usage_limits'":           "",
	"401 see the usage limits page":                                "",
	"400 You have reached your specified API usage limits":         "orbit 10m0s",
	"prompt is too long: 214290 tokens":                            "",
	"panic at worker.js:429:3":                                     "",
	"stream closed after 2,429 tokens":                             "",
	"400 the timeout field is invalid":                             "",
	"401 bad key":                                                  "",
	"429 Too Many Requests":                                        "orbit 10m0s",
	"429 Please try again in 4m30s.":                               "orbit 4m30s",
	"429 Please try again in 820ms.":                               "orbit 820ms",
	"429 try again in 1 hour and 5 minutes":                        "orbit 1h5m0s",
	"429 try again in 400 days":                                    "orbit 168h0m0s",
	"429 You exceeded your current quota … Please retry in 37.5s.": "orbit 37.5s",
	"The usage limit has been reached":                             "orbit 10m0s",
	"You have hit your ChatGPT usage limit. Try again in ~95 min.": "orbit 1h35m0s",
	`{"type":"usage_limit_reached","resets_in_seconds":120}`:       "orbit 2m0s",
	"529 no":             "orbit/top 10m0s",
	"Overloaded":         "orbit/top 10m0s",
	"Request timed out.": "orbit/top 10m0s",
}

func TestWhatAnErrorsTextCools(t *testing.T) {
	for text, want := range errorTexts {
		if got := outcome(Answer{Error: text}); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAtAGatewayAPlainRateLimitCoolsOneModel(t *testing.T) {
	testkit.Equal(t, "openrouter/a/b 10m0s", outcome(Answer{Model: "openrouter/a/b", Status: 429}))
	testkit.Equal(t, "openrouter 10m0s", outcome(Answer{Model: "openrouter/a/b", Status: 402}))
}

func TestHeadersNameTheWait(t *testing.T) {
	for _, test := range []struct {
		status  int
		headers headers
		want    string
	}{
		{429, headers{"Retry-After": " 30"}, "orbit 30s"},
		{429, headers{"retry-after": "Tue, 01 Dec 2026 09:02:00 GMT"}, "orbit 2m0s"},
		{429, headers{"retry-after": "30", "retry-after-ms": "1500"}, "orbit 1.5s"},
		{429, headers{"retry-after": "soon", "x-ratelimit-reset-tokens": "6m0s"}, "orbit 6m0s"},
		{429, headers{"x-ratelimit-reset": fmt.Sprint(now.Unix() + 45)}, "orbit 45s"},
		{429, headers{"x-codex-primary-used-percent": "10", "x-codex-primary-reset-after-seconds": "17000"}, "orbit 10m0s"},
		{503, headers{"x-ratelimit-reset-tokens": "6h"}, "orbit/top 10m0s"},
		{200, headers{"x-ratelimit-limit-requests": "100", "x-ratelimit-remaining-requests": "5", "x-ratelimit-reset-requests": "20s"}, "orbit 20s"},
		{200, headers{"x-ratelimit-limit-requests": "100", "x-ratelimit-remaining-requests": "6", "x-ratelimit-reset-requests": "20s"}, ""},
		{200, headers{"anthropic-ratelimit-unified-5h-utilization": "0.96", "anthropic-ratelimit-unified-5h-reset": "2026-12-01T10:00:00Z"}, "orbit 1h0m0s"},
	} {
		if got := outcome(Answer{Status: test.status, Headers: test.headers}); got != test.want {
			t.Errorf("%v: got %q, want %q", test.headers, got, test.want)
		}
	}
}

func FuzzACooldownIsBounded(f *testing.F) {
	for text := range errorTexts {
		f.Add(text, "")
	}
	for _, header := range []string{"NaN", "Inf", "-1", "1e400", "9999999999999h", "9999-01-01T00:00:00Z"} {
		f.Add("429 wait 1ſ", header)
	}
	f.Fuzz(func(t *testing.T, text, header string) {
		cooldown, starts := settings.Cooldown(Answer{Model: "a/b", Error: text, Headers: headers{"retry-after": header, "x-used-percent": header}}, now)
		if wait := cooldown.Until.Sub(now); starts && (wait <= 0 || wait > longestCooldown) {
			t.Errorf("a wait of %s", wait)
		}
	})
}
