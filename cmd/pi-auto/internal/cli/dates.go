package cli

import (
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/xhit/go-str2duration/v2"

	"pi-auto/router/funds"
)

// dateFlags choose the requests that count.
type dateFlags struct{ since, until string }

func (f *dateFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.since, "since", "", "count requests from `WHEN` on: a local date, today, or a time ago such as 7d")
	flags.StringVar(&f.until, "until", "", "count requests up to and including `WHEN`")
}

// bounds returns the first moment that counts and the first that no longer does. Zero is no bound.
func (f *dateFlags) bounds(now time.Time) (since, until time.Time, err error) {
	if since, _, err = timeNamed("--since", f.since, now); err != nil {
		return since, until, err
	}
	if _, until, err = timeNamed("--until", f.until, now); err != nil {
		return since, until, err
	}
	if !until.IsZero() && !since.Before(until) {
		return since, until, usagef("--since is after --until")
	}
	return since, until, nil
}

// timeNamed returns the start and the end of a day in now's zone. A time ago is both.
func timeNamed(flag, text string, now time.Time) (start, end time.Time, err error) {
	dayOf := func(day time.Time, daysLater int) (start, end time.Time, err error) {
		// Noon exists on every day, which midnight does not.
		start, end = funds.Day.Bounds(time.Date(day.Year(), day.Month(), day.Day()+daysLater, 12, 0, 0, 0, now.Location()))
		return start, end, nil
	}
	switch strings.ToLower(text) {
	case "":
		return start, end, nil
	case "today":
		return dayOf(now, 0)
	case "yesterday":
		return dayOf(now, -1)
	}
	if day, isDate := parseDate(text); isDate {
		return dayOf(day, 0)
	}
	if ago, err := str2duration.ParseDuration(text); err == nil && ago > 0 {
		return now.Add(-ago), now.Add(-ago), nil
	}
	return start, end, usagef("%s %q is not a date such as 2026-03-08, today, or a time ago such as 7d", flag, text)
}

func parseDate(text string) (day time.Time, isDate bool) {
	for _, layout := range []string{"2006-1-2", "2006/1/2", "20060102"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day, true
		}
	}
	return day, false
}

// zone is where the days and hours of recorded requests are read.
func (a *app) zone() *time.Location {
	if a.at == "" {
		return a.now.Location()
	}
	// A parsed time whose offset is the local one gets the local zone, and with it summer time.
	return time.FixedZone(a.now.Zone())
}
