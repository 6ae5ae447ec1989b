package ledger

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pi-auto/internal/testkit"
	"pi-auto/router/funds"
)

func fresh(t testing.TB) *Ledger { return At(filepath.Join(t.TempDir(), "ledger.jsonl")) }

func contents(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	testkit.Check(t, err)
	return string(text)
}

func TestVersion1Opens(t *testing.T) {
	l := fresh(t)
	testkit.Write(t, l.path, contents(t, "testdata/v1.jsonl"))
	for range 2 {
		testkit.Equal(t, [4]float64{2.75, 0.25, 2.75, 2.75}, spent(t, l, noon))
		book := &l.view.book
		testkit.Equal(t, 15.0, book.Budget(funds.Week, 10, "a", noon).Limit)
		testkit.Equal(t, 4.0, book.Meters["zai"]["5h"].Dollars)
		for _, period := range funds.Periods {
			testkit.Equal(t, period != funds.Month, book.Warned(period, "a", noon))
		}
		testkit.Check(t, l.sumUp())
	}
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	const writers, each = 8, mostEntries / 2
	l := fresh(t)
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			own, last := At(l.path), 0.0
			for range each {
				own.Prepare(noon)
				charge(t, own, noon, 1)
				seen := spent(t, own, noon)[funds.Day]
				if seen <= last {
					t.Errorf("$%v after $%v", seen, last)
				}
				last = seen
			}
		})
	}
	group.Wait()
	testkit.Equal(t, float64(writers*each), spent(t, l, noon)[funds.Day])
}

func TestAChargeOfferedTwiceCountsOnce(t *testing.T) {
	l := fresh(t)
	for range 2 {
		testkit.Check(t, At(l.path).Charge(Entry{ID: "x", At: noon, Cash: 1}))
	}
	testkit.Equal(t, 1.0, spent(t, l, noon)[funds.Day])
}

func TestADamagedLedgerIsAnErrorAndIsLeftAlone(t *testing.T) {
	good := contents(t, "testdata/v1.jsonl")
	for _, c := range [][2]string{
		{"", ":1 is damaged: it is empty"},
		{"{}\n", ":1 is damaged"},
		{`{"version":1}` + "\n", "missing"},
		{`{"version":2,"other":1}` + "\n", "too old"},
		{good[:100], ":1 is damaged: it is cut short"},
		{good[:len(good)-9], ":6 is damaged: it is cut short. Remove that line"},
		{good + "\x00\x00\x00\n", ":7 is damaged"},
		{strings.Replace(good, `"cash":0.25`, `"cosh":0.25`, 1), ":2 is damaged"},
		{strings.Replace(good, `"cash":0.25`, `"cash":-0.5`, 1), ":2 is damaged"},
		{strings.Replace(good, "0.25}\n", "0.25} ", 1), ":2 is damaged"},
		{strings.Replace(good, `"2027-01-04","cash"`, `"2027-01-0x","cash"`, 1), ":1 is damaged"},
	} {
		l := fresh(t)
		testkit.Write(t, l.path, good)
		spent(t, l, noon)
		testkit.Write(t, l.path, c[0])
		_, err := l.Read()
		testkit.Fails(t, err, l.path, c[1], "delete the file")
		testkit.Fails(t, l.Charge(Entry{At: noon, Cash: 1}), c[1])
		testkit.Equal(t, c[0], contents(t, l.path))

		testkit.Write(t, l.path, good)
		l.Prepare(noon)
		testkit.Equal(t, 1.25, spent(t, l, noon)[funds.Day])
	}
}

func TestWhatAKilledWriterLeavesIsHarmless(t *testing.T) {
	l := fresh(t)
	charge(t, l, noon, 1)
	testkit.Write(t, l.path, contents(t, l.path)+string(blank))
	testkit.Equal(t, 1.0, spent(t, l, noon)[funds.Day])
	charge(t, l, noon, 1)
	testkit.Equal(t, 2.0, spent(t, At(l.path), noon)[funds.Day])
}

// used returns a ledger after some days of 20 sessions each, with entries still to be summed up.
func used(t testing.TB, days int) *Ledger {
	l := fresh(t)
	for i := range 20 * days {
		at := noon.Add(time.Duration(i/20-days) * oneDay)
		l.view.book.add(&Entry{At: at, Session: fmt.Sprintf("%036d", i), Cash: 1.0 / 3})
	}
	testkit.Check(t, l.sumUp())
	l.view = view{}
	for i := range min(days, mostEntries/2) {
		testkit.Check(t, l.Charge(Entry{ID: fmt.Sprintf("%012d", i), At: noon, Session: "a", Cash: 1.0 / 3}))
	}
	return l
}

func TestTenYearsStaySmall(t *testing.T) {
	l := used(t, 3650)
	for range 3 * mostEntries {
		charge(t, l, noon, 1)
	}
	if size := len(contents(t, l.path)); size > 128<<10 {
		t.Errorf("%d bytes", size)
	}
	testkit.Near(t, (5*20+mostEntries/2)/3.0+3*mostEntries, spent(t, l, noon)[funds.Month])
}

func BenchmarkLedger(b *testing.B) {
	for _, days := range []int{0, 365} {
		b.Run(fmt.Sprintf("request/%d_days", days), func(b *testing.B) {
			l := used(b, days)
			for b.Loop() {
				l.Prepare(noon)
				spent(b, l, noon)
				charge(b, l, noon, 0.01)
			}
		})
		b.Run(fmt.Sprintf("open/%d_days", days), func(b *testing.B) {
			path := used(b, days).path
			for b.Loop() {
				spent(b, At(path), noon)
			}
		})
	}
}
