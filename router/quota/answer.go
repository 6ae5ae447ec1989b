package quota

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// An Answer is what a provider said to one request.
type Answer struct {
	// Model is "provider/id".
	Model string `json:"model"`
	// Status is the HTTP status, or 0 if none was seen.
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	// Events carry over a WebSocket what the status and the headers carry over HTTP.
	Events []Event `json:"events"`
	// Error is the error text of a failed request, never the text of a reply.
	Error string `json:"error"`
	// StopReason is the provider's own word for why the reply ended.
	StopReason string `json:"stopReason"`
	// Overflow is set when the host takes the error for a context that is too large.
	Overflow bool `json:"overflow"`
	// SentAt is when the request began, in Unix milliseconds. Zero is just now.
	SentAt int64 `json:"sentAt"`
}

func (a *Answer) sent(now time.Time) time.Time {
	if a.SentAt <= 0 || a.SentAt >= now.UnixMilli() {
		return now
	}
	return time.UnixMilli(a.SentAt + 1) // the host's clock is cut to the millisecond
}

// A Failure is a kind of failed answer. It refines whom to avoid and for how long. Only Content
// decides whether a turn goes on.
type Failure string

// The kinds of failure.
const (
	None        Failure = ""
	RateLimit   Failure = "rate limit"
	UsageLimit  Failure = "usage limit"
	Overload    Failure = "overloaded"
	ServerError Failure = "server error"
	NoAnswer    Failure = "no answer"
	SignedOut   Failure = "not signed in"
	Refused     Failure = "refused"
	Unexplained Failure = "error"
	Overflow    Failure = "context too large"
	// Content is a refusal of what was asked, which is not for a router to get around.
	Content Failure = "refused on content grounds"
)

func (f Failure) isLimit() bool { return f == RateLimit || f == UsageLimit }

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
	contentStop = lazyPattern(`refusal|sensitive|safety|content.filter|prohibited|blocklist|spii|recitation|guardrail`)
	contentText = lazyPattern(
		`content[_ ](?:filter|policy|management policy)|cyber_policy|data_inspection_failed|safety system`,
		`(?:prompt|input|request|content|response) (?:\w+ ){0,2}(?:flagged|blocked by|blocked:)`,
		`violat\w+ (?:\w+ ){0,2}usage polic|refused to complete the request`,
		`stopped with: (?:sensitive|\w*safety|\w*prohibited|blocklist|spii|\w*recitation|guardrail)`,
	)
	accountText = lazyPattern(`\b(?:account|organi[sz]ation|credits|balance|all models)\b`)
	// An apostrophe has no space before it, and Python's dictionaries are full of quotes that quote nobody.
	quotation      = lazyPattern(`(?:^|\s)'[^']*'`)
	usageLimitText = lazyPattern(
		`usage.?limits?.?(?:has been |was |is )?(?:reached|exceeded|error)`,
		`\b(?:hit|reached|exceeded) [^.]{0,40}usage.limit`,
		`insufficient.(?:quota|balance|credits|funds)`, `quota.(?:exceeded|exhausted)`, `exceeded your (?:\w+ )?quota`,
		`out of (?:budget|credits|extra usage)`, `credit balance`, `available balance`,
		`billing.(?:hard.limit|not.active|error)`, `(?:monthly|weekly|daily|today's) [\w ]{0,40}(?:allowance|limit)`,
		`"code"\s*:\s*"?1308\b`,
	)
	// A refusal can mention a limit in passing, so this is not enough there.
	limitMention = lazyPattern(`usage.?limit`)
	// These stand in for a status where a stream or a connection broke without one.
	wordings = []struct {
		failure Failure
		pattern func() *regexp.Regexp
	}{
		{RateLimit, lazyPattern(`rate.?limit|too many requests|throttl|resource.?exhausted|rate increased too quickly`)},
		{Overload, lazyPattern(`overloaded|at capacity|high demand|server.?busy|currently busy`)},
		{ServerError, lazyPattern(
			`api[ _]error"|(?:server|internal)[ _]error|(?:service|temporarily).unavailable`,
			`bad gateway|provider returned (?:an )?error`,
		)},
		{NoAnswer, lazyPattern(
			`timed? ?out|(?:connection|socket|network|stream|side).?(?:error|refused|reset|lost|closed|ended|hang up)`,
			`fetch failed|terminated|\bE(?:CONN\w+|TIMEDOUT|NOTFOUND|PIPE|AI_AGAIN)\b`,
		)},
	}
)

// An error can quote a whole request; what it is about comes first.
const errorStart = 4096

// errorText undoes the escapes of JSON inside JSON, and stops where the model's own output is quoted.
func (a *Answer) errorText() string {
	text, _, _ := strings.Cut(a.Error[:min(len(a.Error), errorStart)], "failed_generation")
	return strings.NewReplacer(`\n`, " ", `\`, "").Replace(text)
}

// ownWords returns the error's text without what it quotes, where that could come from a model or a tool.
func (a *Answer) ownWords(status int) string {
	text := a.errorText()
	if (status < 400 || mayQuote(status)) && !strings.Contains(text, "{'") {
		return quotation().ReplaceAllString(text, " ")
	}
	return text
}

// status prefers a failing HTTP status to one in an event or in the text. A stream can fail after a 200.
func (a *Answer) status() int {
	if a.Status >= 400 || a.Error == "" {
		return a.Status
	}
	for _, event := range a.Events {
		if event.Status >= 400 {
			return event.Status
		}
	}
	if groups := statusText().FindStringSubmatch(a.errorText()); groups != nil {
		status, _ := strconv.Atoi(cmp.Or(groups[1:]...))
		return status
	}
	return 0
}

// mayQuote reports whether the error can hold what a model or a tool wrote, and so is not to be believed.
func mayQuote(status int) bool { return status == 400 || status == 422 }

// Failure returns the kind of failure that the answer reports.
func (a *Answer) Failure() Failure {
	status := a.status()
	text := a.ownWords(status) + a.eventErrors()
	aboutRequest := status < 401 || status == 413 || status == 422
	switch {
	case status < 400 && a.Error == "":
		return None
	case status == 402:
		return UsageLimit
	case contentStop().MatchString(a.StopReason):
		return Content
	case (aboutRequest || status == 403) && contentText().MatchString(text) && !accountText().MatchString(text):
		return Content
	// Some local servers answer an overflow with a 500. A context that is too large has nothing to wait for.
	case a.Overflow && (aboutRequest || status == 500) && a.allHeaders()["retry-after"] == "":
		return Overflow
	case usageLimitText().MatchString(text), (status < 400 || status == 429) && limitMention().MatchString(text):
		return UsageLimit
	case status >= 400:
		return failureOfStatus(status)
	}
	for _, wording := range wordings {
		if wording.pattern().MatchString(text) {
			return wording.failure
		}
	}
	return Unexplained
}

func failureOfStatus(status int) Failure {
	switch {
	case status == 401:
		return SignedOut
	case status == 408:
		return NoAnswer
	case status == 429:
		return RateLimit
	case status == 529:
		return Overload
	case status >= 500:
		return ServerError
	}
	return Refused
}
