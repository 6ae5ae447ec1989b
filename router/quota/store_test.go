package quota

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"pi-auto/internal/testkit"
)

func storeOf(t *testing.T, text string) Store {
	return Store(testkit.Write(t, filepath.Join(t.TempDir(), "quota-state.json"), text))
}

func add(store Store, cooldown Cooldown, at time.Time) error {
	cooldown.Since = at
	return store.Update(func(m *Memory) { m.Cooldowns = m.Cooldowns.With(cooldown) })
}

func TestAWrongClockNeitherErasesNorProlongsACooldown(t *testing.T) {
	store, nextYear := storeOf(t, "{}"), now.AddDate(1, 0, 0)
	testkit.Check(t, add(store, Cooldown{Target: "a", Until: now.Add(time.Hour)}, now))
	for _, target := range []string{"a", "b"} {
		testkit.Check(t, add(store, Cooldown{Target: target, Until: nextYear.Add(time.Minute)}, nextYear))
	}
	memory, err := store.Recall()
	testkit.Check(t, err)
	testkit.Equal(t, "a 1h0m0s", cooling(&memory, now))
}

func TestConcurrentWritersLoseNoCooldown(t *testing.T) {
	store := storeOf(t, "{}")
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() {
			if err := add(store, Cooldown{Target: fmt.Sprint("p", i), Until: now.Add(time.Hour)}, now); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	list, err := store.Load(now)
	testkit.Check(t, err)
	testkit.Equal(t, 20, len(list))
}

func TestAStoreOfVersionOneOpensAndIsNeverShortened(t *testing.T) {
	store := storeOf(
		t,
		`{"version": 1, "cooldowns": [{"target": "a", "until": "2026-09-11T10:00:00Z",
		"reason": "rate limit (429)", "failed": ["a/x"]},
		{"target": "over", "until": "2026-09-11T08:00:00Z", "reason": "overloaded"}]}`,
	)
	testkit.Check(t, add(store, Cooldown{Target: "a", Until: now.Add(time.Minute), Failed: []string{"a/y"}}, now))
	list, err := store.Load(now)
	testkit.Check(t, err)
	testkit.Equal(
		t,
		Cooldowns{{Target: "a", Until: now.Add(time.Hour), Reason: "rate limit (429)", Failed: []string{"a/x", "a/y"}}},
		list,
	)
}

func TestADamagedOrForeignStoreIsEmptyAndWritable(t *testing.T) {
	for _, text := range []string{"", "\x00\x00", `{"version": 1, "cooldowns": [{"until": 5}]}`, `{"version": 1, ` +
		`"plans": [{"planKey": "a", "status": "cooldown"}]}`, "[]"} {
		store := storeOf(t, text)
		testkit.Check(t, add(store, Cooldown{Target: "a", Until: now.Add(time.Hour)}, now))
		list, err := store.Load(now)
		testkit.Check(t, err)
		testkit.Equal(t, 1, len(list))
	}
}
