package ledger

import (
	"testing"
	"time"
	_ "time/tzdata"

	"pi-auto/internal/testkit"
	"pi-auto/router/funds"
)

const oneDay = 24 * time.Hour

// A Wednesday.
var noon = time.Date(2027, 1, 6, 12, 0, 0, 0, time.UTC)

// spent returns the cash of the session "a", the day, the week and the month.
func spent(t testing.TB, l *Ledger, now time.Time) (dollars [4]float64) {
	t.Helper()
	book, err := l.Read()
	testkit.Check(t, err)
	for _, period := range funds.Periods {
		dollars[period] = book.Budget(period, 0, "a", now).Spent
	}
	return dollars
}

func charge(t testing.TB, l *Ledger, at time.Time, dollars float64) {
	t.Helper()
	testkit.Check(t, l.Charge(Entry{At: at, Session: "a", Cash: dollars}))
}

func inZone(t *testing.T, name string) func(text string) time.Time {
	zone, err := time.LoadLocation(name)
	testkit.Check(t, err)
	return func(text string) time.Time {
		at, err := time.ParseInLocation(time.DateTime, text, zone)
		testkit.Check(t, err)
		return at
	}
}

func TestPeriodsEndAtLocalMidnight(t *testing.T) {
	l, at := fresh(t), inZone(t, "Pacific/Auckland")
	charge(t, l, at("2027-01-30 23:59:59"), 1)
	testkit.Equal(t, [4]float64{1, 1, 1, 1}, spent(t, l, at("2027-01-30 23:59:59")))
	charge(t, l, at("2027-01-31 00:00:00"), 2)
	testkit.Equal(t, [4]float64{3, 2, 3, 3}, spent(t, l, at("2027-01-31 23:59:59")))
	testkit.Equal(t, [4]float64{3, 0, 0, 0}, spent(t, l, at("2027-02-01 00:00:00")))
}

func TestADayOf23Or25HoursIsOneDay(t *testing.T) {
	for date, hours := range map[string]int{"2027-03-28": 23, "2027-10-31": 25} {
		l, start := fresh(t), inZone(t, "Europe/Berlin")(date+" 00:00:00")
		for hour := range hours {
			charge(t, l, start.Add(time.Duration(hour)*time.Hour), 1)
		}
		end := start.Add(time.Duration(hours) * time.Hour)
		testkit.Equal(t, float64(hours), spent(t, l, end.Add(-time.Second))[funds.Day])
		testkit.Equal(t, 0.0, spent(t, l, end)[funds.Day])
	}
}

func TestAClockThatJumpsBackFreesNoCash(t *testing.T) {
	for _, jump := range []time.Duration{time.Hour, oneDay, 400 * oneDay} {
		l, then := fresh(t), noon.Add(-jump)
		charge(t, l, noon, 4)
		testkit.Equal(t, [4]float64{4, 4, 4, 4}, spent(t, l, then))
		l.Prepare(then)
		charge(t, l, then, 1)
		testkit.Equal(t, [4]float64{5, 5, 5, 5}, spent(t, l, then))
		if today := spent(t, l, noon)[funds.Day]; today < 4 {
			t.Errorf("after %v and back, today has $%v", jump, today)
		}
	}
}

func TestAClockThatJumpsAheadErasesNothingAndBlocksNoLaterDay(t *testing.T) {
	l, future := fresh(t), noon.AddDate(10, 0, 0)
	charge(t, l, noon, 4)
	for range 2 * mostEntries {
		charge(t, l, future, 0.25)
	}
	testkit.Check(t, l.Charge(Entry{At: future, Plan: "zai", Windows: []funds.Span{"5h"}, Listed: 9}))
	const all = 4 + 2*mostEntries*0.25
	l.Prepare(noon)
	testkit.Equal(t, [4]float64{all, all, all, all}, spent(t, l, noon))
	testkit.Equal(t, [4]float64{all, 0, all, all}, spent(t, l, noon.Add(oneDay)))
	testkit.Equal(t, funds.Meter{ResetsAt: noon.Add(5 * time.Hour), Dollars: 9}, l.view.book.Meters["zai"]["5h"])
}

func TestWhatIsAllowedLastsForItsSessionAndItsPeriod(t *testing.T) {
	var book Book
	book.add(&Entry{At: noon, Session: "a", Allowed: 5})
	limits := func(session string, now time.Time) (dollars [4]float64) {
		for _, period := range funds.Periods {
			dollars[period] = book.Budget(period, 10, session, now).Limit
		}
		return dollars
	}
	testkit.Equal(t, [4]float64{15, 15, 15, 15}, limits("a", noon))
	testkit.Equal(t, [4]float64{15, 10, 15, 15}, limits("a", noon.Add(oneDay)))
	testkit.Equal(t, [4]float64{10, 10, 10, 10}, limits("b", noon))
}
