package task

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/test/routertest"
)

const (
	mid     = `{"model": "acme/mid", "thinkingLevel": "low"}`
	big     = `{"model": "orbit/big", "thinkingLevel": "high"}`
	fastMid = `"fast": {"primary": ` + mid + `}`
)

var topRoutes = Routes{Primary: Route{"orbit/top", model.High}}

func storeWith(t *testing.T, config string) Store {
	store := StoreIn(t.TempDir())
	if config != "" {
		testkit.Write(t, store.ConfigPath(), config)
	}
	return store
}

func resolved(t *testing.T, config *Config, profile Profile, cooling ...string) string {
	query := Query{Profile: profile, Need: routertest.Cooling(cooling...)}
	resolution, err := config.Resolve(routertest.MadeUp(t), query)
	if failure, ok := errors.AsType[*Error](err); ok {
		return string(failure.Code)
	}
	return fmt.Sprint(resolution.Routes)
}

func TestEachProblemHasItsRecovery(t *testing.T) {
	const automatic = "[acme/small:medium orbit/big:medium]"
	for _, test := range []struct {
		config   string
		profile  Profile
		want     string
		problems int
	}{
		{"", Fast, automatic, 0},
		{"", Frontier, "[orbit/top:medium acme/mid:medium]", 0},
		{"", Fav, "config-missing", 0},
		{"{}", Fav, "profile-missing", 0},
		{`{"profiles": {` + fastMid + `, "slow": {}}, "task": {}, "other": 1}`, Fast, "[acme/mid:low]", 3},
		{`{"tasks": {"noslash": "fast", "a/b": "slow"}}`, Fast, automatic, 2},
		{`{"profiles": {"fast": {"primary": {"model": "mid", "thinkingLevel": "low"}}}}`, Fast, "profile-missing", 1},
		{`{"profiles": {"fast": {"primary": {"model": "acme/mid"}}}}`, Fast, "profile-missing", 1},
		{`{"profiles": {"fast": null}}`, Fast, "profile-missing", 1},
		{`{"profiles": {"fav": {"primary": ` + mid + `, "fallback": ` + big + `}}}`, Fav, "profile-missing", 1},
		{`{"profiles": {"fast": {"primary": {"model": "task/fav", "thinkingLevel": "low"}, ` +
			`"fallback": ` + big + `}}}`, Fast, "[orbit/big:high]", 0},
		{`{"profiles": {"fast": {"primary": {"model": "acme/mid", "thinkingLevel": "max"}}}}`, Fast, "no-route", 0},
		{`{"profiles": `, Fast, "config-disabled", 1},
		{"{\"a\xff\": 1}", Fast, "config-disabled", 1},
		{"{}" + strings.Repeat(" ", 64<<10), Fast, "config-disabled", 1},
		{`[]`, Fast, "config-disabled", 1},
		{`{"profiles": []}`, Fast, "config-disabled", 1},
		{`{"profile": {` + fastMid + `}}`, Fast, "config-disabled", 1},
	} {
		config := storeWith(t, test.config).Load()
		if got := resolved(t, config, test.profile); got != test.want || len(config.Problems) != test.problems {
			t.Errorf("%.90s: got %s and %q, want %s", test.config, got, config.Problems, test.want)
		}
	}
}

func TestCoolingRoutesComeLast(t *testing.T) {
	config := storeWith(t, `{"profiles": {"fast": {"primary": `+mid+`, "fallback": `+big+`}}}`).Load()
	testkit.Equal(t, "[orbit/big:high acme/mid:low]", resolved(t, config, Fast, "acme"))
}

func TestABadConfigIsReplacedOnlyWhenConfirmedAndUnchanged(t *testing.T) {
	bad := `{"profiles": 5, "tasks": {"a/b": "fav", "c/d": "slow"}}`
	store := storeWith(t, bad)
	testkit.Fails(t, store.SetProfile(Fast, topRoutes, Terms{}), "drops these")
	testkit.Fails(t, store.SetProfile(Fast, topRoutes, Terms{Confirmed: true, Revision: "older"}), "has changed")
	testkit.Equal(t, bad, testkit.Read(t, store.ConfigPath()))
	testkit.Check(t, store.SetProfile(Fast, topRoutes, Terms{Confirmed: true}))
	testkit.Equal(t, Settings{map[Profile]Routes{Fast: topRoutes}, map[string]Profile{"a/b": Fav}}, store.Load().Settings)

	testkit.Fails(
		t,
		storeWith(t, strings.Repeat(" ", 65<<10)).SetProfile(Fast, topRoutes, Terms{Confirmed: true}),
		"larger than the limit of 64 KiB",
	)
}

func TestASaveKeepsComments(t *testing.T) {
	store := storeWith(t, "{\n  // cheap\n  \"profiles\": {"+fastMid+"}\n}")
	testkit.Check(t, store.SetProfile(Fav, topRoutes, Terms{}))
	testkit.Mentions(t, testkit.Read(t, store.ConfigPath()), "// cheap")
	testkit.Equal(t, 2, len(store.Load().Profiles))
}

func TestAPresetReplacesWholeProfilesAndNothingElse(t *testing.T) {
	store := storeWith(
		t,
		`{"profiles": {"fast": {"primary": `+big+`, "fallback": `+mid+`}, "fav": {"primary": `+big+`}}, "tasks": `+
			`{"a/b": "fav"}}`,
	)
	presets := `{"mine": {` + fastMid + `}, " padded": {}, "broken": 1}`
	testkit.Write(t, store.PresetsPath(), presets)
	testkit.Check(t, store.ApplyPreset("mine", Terms{}))
	config := store.Load()
	testkit.Equal(
		t,
		[]any{"[acme/mid:low]", "[orbit/big:high]", Fav},
		[]any{resolved(t, config, Fast), resolved(t, config, Fav), config.ProfileOf("a/b", Fast)},
	)
	testkit.Fails(t, store.SavePreset("new", Terms{Confirmed: true}), "repair the presets")
	testkit.Equal(t, presets, testkit.Read(t, store.PresetsPath()))
}

func TestConcurrentPresetSavesLoseNothing(t *testing.T) {
	store := storeWith(t, `{"profiles": {`+fastMid+`}}`)
	var savers sync.WaitGroup
	var conflicts atomic.Int32
	for i := range 20 {
		savers.Go(func() {
			if _, taken := errors.AsType[*ConfirmError](store.SavePreset(fmt.Sprint("p", i/2), Terms{})); taken {
				conflicts.Add(1)
			}
		})
	}
	savers.Wait()
	testkit.Equal(t, []int{10, 10}, []int{len(store.LoadPresets().Names()), int(conflicts.Load())})
}
