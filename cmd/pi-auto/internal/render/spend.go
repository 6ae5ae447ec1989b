package render

import (
	"fmt"
	"slices"
	"time"

	"github.com/clipperhouse/displaywidth"
	"github.com/dustin/go-humanize"

	"pi-auto/internal/figure"
	"pi-auto/spend"
)

// SpendPage shows what was spent: the sum in words, then a row for each key.
func SpendPage(report *spend.Report, options spend.Options) *Page {
	page, total, period := &Page{}, report.Totals, periodOf(options.Since, options.Until)
	page.Prose("")
	if len(report.Rows) == 0 {
		page.Line("No requests%s.", period)
		return page
	}
	cash, plan := dollars(figure.Figure(total.Cash)), dollars(figure.Figure(total.Plan))
	page.Line("%s in cash and %s on plans%s.", cash, plan, period)
	page.Blocks = append(page.Blocks, Block{Table: spendTable(report, options.By)})
	if notes := SpendNotes(report); len(notes) > 0 {
		page.Prose("")
		for _, note := range notes {
			page.Line("%s", note)
		}
	}
	return page
}

const unbilledNote = "Claude Code and Codex log no bill, so their cost is at list price."

// SpendNotes says what a reader needs to know of the figures.
func SpendNotes(report *spend.Report) (notes []string) {
	if report.Unbilled {
		notes = append(notes, unbilledNote)
	}
	if report.OwnPrices {
		notes = append(notes, "Your own prices from modelOverrides apply.")
	}
	if report.Totals.Plan > 0 {
		notes = append(notes, "Plan is the worth of what your subscriptions covered, and is not billed.")
	}
	for _, plan := range report.PerhapsPlans {
		const advice = `If %s runs on a subscription, set "plans": {%[1]q: true} in model-router.json.`
		notes = append(notes, fmt.Sprintf(advice, plan))
	}
	if report.Unpriced > 0 {
		notes = append(notes, fmt.Sprintf("No cost is known for %s.", count(report.Unpriced, "request")))
	}
	return notes
}

// periodOf words a range whose end is left out. It starts with a space unless it is empty.
func periodOf(since, until time.Time) (period string) {
	const day, minute = "Mon 2 Jan 2006", "Mon 2 Jan 2006 15:04"
	startsDay := func(t time.Time) bool { return t.Add(-time.Nanosecond).Day() != t.Day() }
	switch {
	case since.IsZero():
	case startsDay(since):
		period = " from " + since.Format(day)
	default:
		period = " from " + since.Format(minute)
	}
	switch {
	case until.IsZero():
		return period
	case startsDay(until):
		return period + " up to " + until.Add(-time.Nanosecond).Format(day)
	}
	return period + " up to " + until.Format(minute)
}

// spendTable fits a terminal. Long keys first take the place of the kinds of token, then lose their start.
func spendTable(report *spend.Report, by spend.By) *Table {
	rows := append(slices.Clone(report.Rows), spend.Row{Key: "total", Sum: report.Totals})
	full := &Table{Header: []string{
		by.String(), ">requests", ">input", ">cached", ">written", ">output", ">plan", ">cash",
	}}
	brief := &Table{Header: []string{by.String(), ">requests", ">tokens", ">plan", ">cash"}}
	for _, row := range rows {
		key, requests := Clean(row.Key), humanize.Comma(int64(row.Requests))
		plan, cash := amount(row.Plan), amount(row.Cash)
		full.Row(key, requests, tokenCount(row.Input), tokenCount(row.CacheRead), tokenCount(row.CacheWrite),
			tokenCount(row.Output), plan, cash)
		brief.Row(key, requests, tokenCount(row.Input+row.CacheRead+row.CacheWrite+row.Output), plan, cash)
	}
	if full.columnWidth(0) <= full.roomForKeys() {
		return full
	}
	room := brief.roomForKeys()
	for _, row := range brief.Rows {
		row[0] = keepEnd(row[0], room)
	}
	return brief
}

// roomForKeys is how wide the first column may be. Every cell has a space on each side, bar the last one's end.
func (t *Table) roomForKeys() int {
	room := proseColumns - 1
	for column := 1; column < len(t.Header); column++ {
		room -= t.columnWidth(column) + 2
	}
	return room
}

// keepEnd shortens a name from the left, since paths and models differ at their ends.
func keepEnd(name string, width int) string {
	if displaywidth.String(name) <= width {
		return name
	}
	const cut = "..."
	letters := []rune(name)
	start := len(letters)
	for start > 0 && len(letters)-start < width && displaywidth.String(cut+string(letters[start-1:])) <= width {
		start--
	}
	return cut + string(letters[start:])
}

func amount(value float64) string {
	switch {
	case value == 0:
		return "-"
	case value < 0.005:
		return "<$0.01"
	}
	return fmt.Sprintf("$%.2f", value)
}

func tokenCount(tokens int) string {
	switch n := float64(tokens); {
	case n < 1e3:
		return fmt.Sprint(tokens)
	case n < 999_950:
		return fmt.Sprintf("%.1fk", n/1e3)
	case n < 999_950_000:
		return fmt.Sprintf("%.1fM", n/1e6)
	default:
		return fmt.Sprintf("%.1fB", n/1e9)
	}
}
