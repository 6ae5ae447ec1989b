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

func TestConcurrentWritersLoseNoCooldown(t *testing.T) {
	store := storeOf(t, "{}")
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() {
			if err := store.Add(Cooldown{Target: fmt.Sprint("p", i), Until: now.Add(time.Hour)}, now); err != nil {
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
	store := storeOf(t, `{"version": 1, "cooldowns": [{"target": "a", "until": "2026-12-01T10:00:00Z", "reason": "rate limit (429)", "failed": ["a/x"]},
		{"target": "over", "until": "2026-12-01T08:00:00Z", "reason": "overloaded"}]}`)
	testkit.Check(t, store.Add(Cooldown{"a", now.Add(time.Minute), "usage limit", []string{"a/y"}}, now))
	list, err := store.Load(now)
	testkit.Check(t, err)
	testkit.Equal(t, Cooldowns{{"a", now.Add(time.Hour), "rate limit (429)", []string{"a/x", "a/y"}}}, list)
}

func TestADamagedOrForeignStoreIsEmptyAndWritable(t *testing.T) {
	for _, text := range []string{"", "\x00\x00", `{"version": 1, "cooldowns": [{"until": 5}]}`, `{"version": 1, "plans": [{"planKey": "a", "status": "cooldown"}]}`, "[]"} {
		store := storeOf(t, text)
		testkit.Check(t, store.Add(Cooldown{Target: "a", Until: now.Add(time.Hour)}, now))
		list, err := store.Load(now)
		testkit.Check(t, err)
		testkit.Equal(t, 1, len(list))
	}
}
