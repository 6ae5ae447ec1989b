package quota

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"pi-auto/pi/catalog"
)

const longestCooldown = 7 * 24 * time.Hour

// Settings is the "quota" key of the config.
type Settings struct {
	Enabled           bool    `json:"enabled" doc:"Avoid providers and models that are failing or nearly used up."`
	ReserveRatio      float64 `json:"reserveRatio" min:"0" max:"1" doc:"Cool a plan when its headers show no more than this share left."`
	InTurnRetry       bool    `json:"inTurnRetry" doc:"After a provider's failure, finish the turn on a fallback."`
	MaxRetries        int     `json:"maxRetries" min:"0" max:"100" doc:"The most moves to a fallback in a row."`
	DefaultCooldownMs int     `json:"defaultCooldownMs" min:"0" max:"604800000" doc:"How long a cooldown lasts when the provider names no time."`
}

// An Answer is what a provider said to one request.
type Answer struct {
	// Model is "provider/id".
	Model string `json:"model"`
	// Status is the HTTP status, or 0 if none was seen.
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	// Error is the error text of a failed request, never the text of a reply.
	Error string `json:"error"`
}

// A Failure is a kind of trouble that another provider or model could avoid.
type Failure string

// The kinds of failure. Bad requests, bad credentials and aborts are None.
const (
	None        Failure = ""
	RateLimit   Failure = "rate limit"
	UsageLimit  Failure = "usage limit"
	Overload    Failure = "overloaded"
	ServerError Failure = "server error"
	NoAnswer    Failure = "no answer"
)

func lazyPattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + strings.Join(alternatives, "|")) })
}

var (
	// Digits are a status only where one is announced, not in a count or a stack trace.
	statusText = lazyPattern(
		`^\s*(?:[a-z ]*error:?\s+)?([45]\d\d)(?:$|[:,]?\s|:\D)`,
		`\b(?:http(?:/[\d.]+)?|status(?:[ _]?code)?|error code)"?[:=]?\s*"?([45]\d\d)\b`,
		`"code"\s*:\s*"?([45]\d\d)\b`,
		`error \(([45]\d\d)\)`,
	)
	usageLimitText = lazyPattern(
		`usage.?limits?.?(?:has been |was |is )?(?:reached|exceeded|error)`, `\b(?:hit|reached|exceeded) [\w ]{0,40}usage.limit`,
		`insufficient.(?:quota|balance|credits|funds)`, `quota.(?:exceeded|exhausted)`, `exceeded your (?:\w+ )?quota`,
		`out of (?:budget|credits|extra usage)`, `credit balance`, `available balance`, `billing.(?:hard.limit|not.active|error)`,
		`(?:monthly|weekly|daily|today's) [\w ]{0,40}(?:allowance|limit)`, `"code"\s*:\s*"?1308\b`,
	)
	// A refusal can mention a limit in passing, so this is not enough there.
	limitMention = lazyPattern(`usage.?limit`)
	wordings     = []struct {
		failure Failure
		pattern func() *regexp.Regexp
	}{
		{RateLimit, lazyPattern(`rate.?limit`, `too many requests`, `throttl`, `resource.?exhausted`, `rate increased too quickly`)},
		{Overload, lazyPattern(`overloaded`, `at capacity`, `high demand`, `server.?busy`, `currently busy`)},
		{ServerError, lazyPattern(`(?:server|internal|api)[ _]error"`, `(?:server|internal)[ _]error`, `(?:service|temporarily).unavailable`, `bad gateway`, `provider returned (?:an )?error`)},
		{NoAnswer, lazyPattern(`timed? ?out`, `connection.(?:error|refused|reset|lost|closed)`, `network.?error`, `fetch failed`, `socket hang up`, `\bE(?:CONN\w+|TIMEDOUT|NOTFOUND)\b`)},
	}
)

// An error can quote a whole request; what it is about comes first.
const errorStart = 4096

func (a *Answer) errorText() string { return a.Error[:min(len(a.Error), errorStart)] }

// status prefers a failing HTTP status to one in the text. A stream can fail after a 200.
func (a *Answer) status() int {
	if a.Status >= 400 || a.Error == "" {
		return a.Status
	}
	if groups := statusText().FindStringSubmatch(a.errorText()); groups != nil {
		status, _ := strconv.Atoi(cmp.Or(groups[1:]...))
		return status
	}
	return 0
}

// Failure returns the kind of failure that the answer reports.
func (a *Answer) Failure() Failure {
	status := a.status()
	switch {
	case status == 402, a.Error != "" && usageLimitText().MatchString(a.errorText()):
		return UsageLimit
	case a.Error != "" && (status < 400 || status == 429) && limitMention().MatchString(a.errorText()):
		return UsageLimit
	case status == 429:
		return RateLimit
	case status == 529:
		return Overload
	case status == 408:
		return NoAnswer
	case status >= 500:
		return ServerError
	case status >= 400, a.Error == "":
		return None
	}
	for _, wording := range wordings {
		if wording.pattern().MatchString(a.errorText()) {
			return wording.failure
		}
	}
	return None
}

// Cooldown returns the cooldown that the answer starts at now, if any.
func (s Settings) Cooldown(a Answer, now time.Time) (Cooldown, bool) {
	if !s.Enabled {
		return Cooldown{}, false
	}
	headers := lowerKeys(a.Headers)
	provider, _, _ := strings.Cut(a.Model, "/")
	cooldown := Cooldown{Target: provider}
	failure := a.Failure()
	if failure != UsageLimit && (catalog.IsGateway(provider) || failure != RateLimit && failure != None) {
		cooldown.Target = a.Model
	}

	var wait time.Duration
	var named bool
	if failure == None {
		var low bool
		if wait, named, low = headers.lowPlan(s.ReserveRatio, now); !low {
			return Cooldown{}, false
		}
		cooldown.Reason = "plan nearly used up"
	} else {
		wait, named = a.namedWait(headers, s, now)
		cooldown.Reason, cooldown.Failed = string(failure), []string{a.Model}
		if status := a.status(); status >= 400 {
			cooldown.Reason += fmt.Sprintf(" (%d)", status)
		}
	}
	if !named {
		wait = s.defaultWait()
	}
	cooldown.Until = now.Add(min(wait, longestCooldown))
	return cooldown, wait > 0
}

func (s Settings) defaultWait() time.Duration {
	return time.Duration(s.DefaultCooldownMs) * time.Millisecond
}

// namedWait returns the wait that a failed answer asks for, from the most direct statement of it.
func (a *Answer) namedWait(headers headers, s Settings, now time.Time) (time.Duration, bool) {
	if wait, ok := headers.retryAfter(now); ok {
		return wait, true
	}
	if wait, ok := waitInText(a.errorText(), now); ok {
		return wait, true
	}
	// Resets come with every answer, and say nothing of when an outage ends.
	if failure := a.Failure(); failure != RateLimit && failure != UsageLimit {
		return 0, false
	}
	if wait, named, _ := headers.lowPlan(s.ReserveRatio, now); named {
		return wait, true
	}
	return headers.soonestReset(s.defaultWait(), now)
}

// Refused reports whether the provider blamed the request, as with a 400 or a 401.
func (a *Answer) Refused() bool { return a.status() >= 400 && a.Failure() == None }
