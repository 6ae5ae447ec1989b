package task

import (
	"encoding/json"
	"testing"

	"pi-auto/internal/testkit"
)

func FuzzWhatIsKeptOfAConfigIsValid(f *testing.F) {
	f.Add(`{"profiles": {"fast": {"primary": {"model": "a/b", "thinkingLevel": "low"}}}, "tasks": {"a/b": "fast"}}`)
	f.Add(`{"profile": {"fast": 1}, "tasks": {"": 2},} // typed`)
	parsed := func(text []byte) *Config {
		c := &Config{Settings: Settings{map[Profile]Routes{}, map[string]Profile{}}, Invalid: map[Profile]string{}}
		c.parse(text)
		return c
	}
	f.Fuzz(func(t *testing.T, text string) {
		first := parsed([]byte(text))
		if first.Disabled {
			testkit.Equal(t, true, len(first.Problems) > 0)
			return
		}
		kept, err := json.Marshal(first.Settings)
		testkit.Check(t, err)
		second := parsed(kept)
		testkit.Equal(t, []string(nil), second.Problems)
		testkit.Equal(t, first.Settings, second.Settings)
	})
}
