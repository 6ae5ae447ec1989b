package quota

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"pi-auto/internal/jsonc"
	"pi-auto/internal/testkit"
)

// running lists the readings in force at a time, each with the wait for its reset.
func running(list Readings, at time.Time) string {
	var lines []string
	for _, r := range list {
		if r.RunningAt(at) {
			lines = append(lines, fmt.Sprint(r.target(), " ", r.Length(), " ", r.Used, " ", r.ResetsAt.Sub(at)))
		}
	}
	return strings.Join(lines, ", ")
}

func TestWhatEachAnswerReads(t *testing.T) {
	var table []struct {
		Answer
		Reads string `json:"reads"`
	}
	testkit.Check(t, jsonc.Unmarshal("readings", []byte(testkit.Read(t, "testdata/readings.jsonc")), &table))
	for _, row := range table {
		if row.Model == "" {
			row.Model = "orbit/top"
		}
		sighting := settings.SightingIn(&row.Answer, now)
		if got := running(Readings{}.After(&sighting, now), now); got != row.Reads {
			t.Errorf("%+v: got %q", row, got)
		}
	}
}

func readingStoreIn(t *testing.T) ReadingStore {
	return ReadingStore(filepath.Join(t.TempDir(), "readings.json"))
}

func fiveHours(percent, resetSeconds int) headers {
	return headers{
		"x-codex-primary-used-percent":        fmt.Sprint(percent),
		"x-codex-primary-window-minutes":      "300",
		"x-codex-primary-reset-after-seconds": fmt.Sprint(resetSeconds),
	}
}

func record(t *testing.T, store ReadingStore, a Answer, at time.Time) {
	if a.Model == "" {
		a.Model = "orbit/top"
	}
	sighting := settings.SightingIn(&a, at)
	if err := store.Record(&sighting, at); err != nil {
		t.Error(err)
	}
}

func loaded(t *testing.T, store ReadingStore) Readings {
	t.Helper()
	list, err := store.Load()
	testkit.Check(t, err)
	return list
}

func TestAnOlderReadingNeverOverwritesANewer(t *testing.T) {
	store := readingStoreIn(t)
	record(t, store, Answer{Headers: fiveHours(50, 3600)}, now)
	slow := Answer{Headers: fiveHours(40, 3600), SentAt: now.Add(-time.Minute).UnixMilli()}
	record(t, store, slow, now.Add(time.Minute))
	testkit.Equal(t, "orbit 5h0m0s 0.5 1h0m0s", running(loaded(t, store), now))
	// A provider can reset a window early.
	record(t, store, Answer{Headers: fiveHours(1, 7200)}, now.Add(time.Second))
	testkit.Equal(t, "orbit 5h0m0s 0.01 2h0m1s", running(loaded(t, store), now))
}

func TestAReadingFromAWrongClockIsNeitherBelievedNorErased(t *testing.T) {
	store, nextYear := readingStoreIn(t), now.AddDate(1, 0, 0)
	record(t, store, Answer{Headers: fiveHours(100, 3600)}, nextYear)
	record(t, store, Answer{Headers: fiveHours(20, 3600)}, now)
	testkit.Equal(t, "orbit 5h0m0s 0.2 1h0m0s", running(loaded(t, store), now))
	testkit.Equal(t, "orbit 5h0m0s 1 1h0m0s", running(loaded(t, store), nextYear))
}

func TestAnAnswerWithNothingNewWritesNothing(t *testing.T) {
	store := readingStoreIn(t)
	record(t, store, Answer{Headers: headers{"x-ratelimit-remaining-tokens": "9", "x-ratelimit-limit-tokens": "10"}}, now)
	if _, err := os.Stat(string(store)); err == nil {
		t.Error("an API key's limits made a file")
	}
	record(t, store, Answer{Headers: fiveHours(50, 3600)}, now)
	first := testkit.Read(t, string(store))
	record(t, store, Answer{Headers: fiveHours(50, 3543)}, now.Add(time.Minute))
	record(t, store, Answer{Status: 200}, now.Add(time.Minute))
	testkit.Equal(t, first, testkit.Read(t, string(store)))
}

func TestAPlanOutlastsItsResetButNotAChangeToAnAPIKey(t *testing.T) {
	store, later := readingStoreIn(t), now.Add(24*time.Hour)
	record(t, store, Answer{Headers: fiveHours(50, 3600)}, now)
	record(t, store, Answer{Model: "acme/mid", Headers: fiveHours(50, 3600)}, now)
	metered := headers{"x-ratelimit-remaining-tokens": "9", "x-ratelimit-limit-tokens": "10"}
	record(t, store, Answer{Status: 200}, later)
	record(t, store, Answer{Status: 429, Headers: metered}, later)
	testkit.Equal(t, 1, loaded(t, store).count("orbit"))
	record(t, store, Answer{Status: 200, Headers: metered}, later)
	testkit.Equal(t, "acme 5h0m0s 0.5 1h0m0s", running(loaded(t, store), now))
}

func TestAWindowThatAPlanNoLongerHasGoesAtItsReset(t *testing.T) {
	store, week := readingStoreIn(t), fiveHours(10, 86400)
	week["x-codex-primary-window-minutes"] = "10080"
	record(t, store, Answer{Headers: fiveHours(50, 3600)}, now)
	record(t, store, Answer{Headers: week}, now)
	testkit.Equal(t, 2, len(loaded(t, store)))
	record(t, store, Answer{Headers: week}, now.Add(2*time.Hour))
	testkit.Equal(t, 1, len(loaded(t, store)))
}

func TestAProviderCannotFillTheFile(t *testing.T) {
	store, many := readingStoreIn(t), headers{}
	for i := range 100 {
		many[fmt.Sprintf("anthropic-ratelimit-unified-%dh-utilization", i+1)] = "0.1"
	}
	record(t, store, Answer{Headers: many}, now)
	testkit.Equal(t, mostWindows, len(loaded(t, store)))
}

func TestConcurrentWritersLoseNoReading(t *testing.T) {
	store := readingStoreIn(t)
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() { record(t, store, Answer{Model: fmt.Sprint("p", i, "/m"), Headers: fiveHours(i, 60)}, now) })
	}
	writers.Wait()
	testkit.Equal(t, 20, len(loaded(t, store)))
}

func TestReadingsOfVersionOneOpen(t *testing.T) {
	testkit.Equal(t,
		"anthropic 5h0m0s 0.42 1h0m0s, anthropic/*sonnet* 168h0m0s 1 72h0m0s, openai-codex 0s 0.07 30m0s",
		running(loaded(t, "testdata/readings-version-1.json"), now),
	)
}

func TestDamagedReadingsAreEmptyAndWritable(t *testing.T) {
	for _, text := range []string{
		"", "\x00\x00", "[]", `{"version": 1, "readings": [{"resetsAt": 5}]}`,
		`{"version": 1, "readings": [null, {"provider": "a", "used": -3}, {"provider": "a", "minutes": 999999999999}]}`,
	} {
		store := readingStoreIn(t)
		testkit.Write(t, string(store), text)
		list, _ := store.Load()
		testkit.Equal(t, 0, len(list))
		record(t, store, Answer{Headers: fiveHours(50, 3600)}, now)
		testkit.Equal(t, 1, len(loaded(t, store)))
	}
}

func TestTheUsualReserveIsLetGoOnceTheWindowIsOnPace(t *testing.T) {
	// The 4% that is left of five hours lasts 12 minutes.
	answer := Answer{Model: "orbit/top", Headers: fiveHours(96, 3600)}
	var usual, asked Memory
	usual.Report(settings, &answer, now)
	asked.Report(Settings{Enabled: true, ReserveRatio: new(0.05)}, &answer, now)
	testkit.Equal(t, "orbit 13m0s", cooling(&usual, now.Add(47*time.Minute)))
	testkit.Equal(t, "", cooling(&usual, now.Add(48*time.Minute)))
	testkit.Equal(t, "orbit 1m0s", cooling(&asked, now.Add(59*time.Minute)))

	// A refusal outlasts the reserve, although it ends before the reset.
	usual.Report(settings, &Answer{Model: "orbit/top", Status: 429, Headers: headers{"retry-after": "3300"}}, now)
	testkit.Equal(t, "orbit 5m0s", cooling(&usual, now.Add(50*time.Minute)))
}
