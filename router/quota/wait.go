package quota

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	unitPattern   = `milliseconds?|ms|seconds?|secs?|s|minutes?|mins?|months?|m|hours?|hrs?|h|days?|d|weeks?`
	amountPattern = `(\d+(?:\.\d+)?)\s*(` + unitPattern + `)`
)

var (
	amountText = lazyPattern(amountPattern)
	spanText   = lazyPattern(`(?:try again|retry|resets?|wait)(?:.?delay"?:?| in| after| for)?\s*` +
		`(?:about |approximately |[~"])?((?:` + amountPattern + `(?:,? and |,? ?))*` + amountPattern + `)\b`)
	fieldText  = lazyPattern(`"resets_(?:in_seconds|at)"\s*:\s*(\d+)`)
	momentText = lazyPattern(`(?:(?:try again|retry|resets?|access) (?:at|on|after)|将[在于]) ?` +
		`(\d{4}-\d\d-\d\d)(?:(?:T| at | )(\d\d:\d\d)(:[\d.]*\d)?)? ?(Z\b|[+-]\d\d:\d\d|(?:UTC|GMT)(?:[+-]\d\d?)?)?`)
	// Codex writes a reset in the user's own zone.
	localMomentText = lazyPattern(`try again at ([a-z]{3} \d\d?)[a-z]{2}(, \d{4} \d\d?:\d\d [AP]M)`)
)

// waitForMoment reads the parts of a date, which may lack its time and its zone.
func waitForMoment(day, clock, secs, zone string, now time.Time) (time.Duration, bool) {
	moment := day + "T" + cmp.Or(clock, "00:00") + cmp.Or(secs, ":00")
	zones := []string{strings.ToUpper(zone)}
	if zone == "" {
		// The providers that name no zone mean China's. Elsewhere that errs towards asking again early.
		zones = []string{"+08:00", "Z"}
	} else if len(zone) >= 3 && unicode.IsLetter(rune(zone[0])) {
		hours, _ := strconv.Atoi(zone[3:])
		zones[0] = fmt.Sprintf("%+03d:00", hours)
	}
	for _, zone := range zones {
		if wait, _ := waitUntil(moment+zone, now); wait > 0 {
			return wait, true
		}
	}
	return 0, false
}

// waitInText finds a wait such as "try again in 4m30s" in an error's text.
func waitInText(text string, now time.Time) (time.Duration, bool) {
	if groups := fieldText().FindStringSubmatch(text); groups != nil {
		return waitUntil(groups[1], now)
	}
	if groups := momentText().FindStringSubmatch(text); groups != nil {
		return waitForMoment(groups[1], groups[2], groups[3], groups[4], now)
	}
	if groups := localMomentText().FindStringSubmatch(text); groups != nil {
		until, err := time.ParseInLocation("Jan 2, 2006 3:04 PM", groups[1]+groups[2], now.Location())
		return until.Sub(now), err == nil && until.After(now)
	}
	groups := spanText().FindStringSubmatch(text)
	if groups == nil {
		return 0, false
	}
	return spanIn(groups[1]), true
}

// spanIn adds up the amounts in a text such as "4m30s".
func spanIn(text string) time.Duration {
	total := 0.0
	for _, part := range amountText().FindAllStringSubmatch(strings.ToLower(text), -1) {
		amount, _ := strconv.ParseFloat(part[1], 64)
		unit := map[byte]float64{'s': 1, 'm': 60, 'h': 3600, 'd': 86400, 'w': 604800}[part[2][0]]
		if part[2] == "ms" || strings.HasPrefix(part[2], "milli") {
			unit = 0.001
		} else if strings.HasPrefix(part[2], "month") {
			unit = 30 * 86400
		}
		total += amount * unit
	}
	return seconds(total)
}

// waitUntil reads a header's value: seconds, a Unix time, a duration or a date.
func waitUntil(value string, now time.Time) (time.Duration, bool) {
	if number, err := strconv.ParseFloat(value, 64); err == nil && number >= 0 {
		switch {
		case number > 1e12:
			number = number/1000 - float64(now.UnixMilli())/1000
		case number > 1e9:
			number -= float64(now.UnixMilli()) / 1000
		}
		return seconds(number), true
	}
	if wait, err := time.ParseDuration(value); err == nil && wait >= 0 {
		return wait, true
	}
	for _, layout := range []string{time.RFC3339, time.RFC1123} {
		if until, err := time.Parse(layout, value); err == nil {
			return max(until.Sub(now), 0), true
		}
	}
	return 0, false
}

const longestWait = 366 * 24 * time.Hour

// seconds converts without overflowing, whatever a provider claims.
func seconds(count float64) time.Duration {
	return time.Duration(min(max(count, 0), longestWait.Seconds()) * float64(time.Second)).Round(time.Millisecond)
}
