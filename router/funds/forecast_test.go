package funds

import (
	"testing"
	"time"

	"pi-auto/internal/testkit"
)

func TestAWindowRunsOutAtItsAveragePace(t *testing.T) {
	for _, c := range []struct {
		used        float64
		left, lasts time.Duration
	}{
		{0.5, 4 * time.Hour, time.Hour},
		{0.8, 3 * time.Hour, 30 * time.Minute},
		// Just on pace, behind it, untouched, spent and reset.
		{0.6, 2 * time.Hour, 0}, {0.3, 2 * time.Hour, 0}, {0, time.Hour, 0}, {1, time.Hour, 0}, {0.9, -time.Hour, 0},
		// The first minute counts as half an hour.
		{0.05, 299 * time.Minute, 0}, {0.25, 299 * time.Minute, 90 * time.Minute},
	} {
		w := Window{Length: 5 * time.Hour, Used: c.used, ResetsAt: noon.Add(c.left)}
		if at, early := w.RunsOut(noon); early != (c.lasts > 0) || early && at.Sub(noon) != c.lasts {
			t.Errorf("%+v: got %s, %t", c, at, early)
		}
	}
	_, early := (&Window{Used: 0.9, ResetsAt: noon.Add(time.Hour)}).RunsOut(noon)
	testkit.Equal(t, false, early)
}

func TestABudgetRunsOutAtThePaceOfItsPeriod(t *testing.T) {
	at, _ := (&Budget{Period: Day, Limit: 20, Spent: 15}).RunsOut(noon)
	testkit.Equal(t, 4*time.Hour, at.Sub(noon))
	for _, b := range []Budget{{Day, 20, 9}, {Session, 20, 19}, {Day, 0, 0}} {
		_, early := b.RunsOut(noon)
		testkit.Equal(t, false, early)
	}
}
