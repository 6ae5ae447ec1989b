package quota

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pi-auto/internal/jsonc"
	"pi-auto/internal/testkit"
)

var (
	now      = time.Date(2026, 9, 11, 9, 0, 0, 0, time.UTC)
	settings = Settings{Enabled: true, DefaultCooldownMs: 600_000}
)

type row struct {
	Answer
	Cools string `json:"cools"`
}

func rows(t testing.TB) (list []row) {
	testkit.Check(t, jsonc.Unmarshal("answers", []byte(testkit.Read(t, "testdata/answers.jsonc")), &list))
	return list
}

// cooling lists the targets that are avoided at a time, each with what is left of its wait.
func cooling(m *Memory, at time.Time) string {
	var list []string
	for _, c := range m.Cooldowns.Active(at) {
		list = append(list, fmt.Sprint(c.Target, " ", c.Until.Sub(at)))
	}
	return strings.Join(list, ", ")
}

func TestWhatEachAnswerCools(t *testing.T) {
	for _, row := range rows(t) {
		if row.Model == "" {
			row.Model = "orbit/top"
		}
		var m Memory
		if m.Report(settings, &row.Answer, now); cooling(&m, now) != row.Cools {
			t.Errorf("%+v: got %q", row, cooling(&m, now))
		}
	}
}

func TestAFamilyIsWholeWordsOfOneProvidersIDs(t *testing.T) {
	list := Cooldowns{{Target: "a/*opus*", Until: now.Add(time.Hour)}}
	for model, want := range map[string]bool{
		"a/claude-opus-5": true, "a/us.Opus": true, "a/octopus": false, "b/opus": false,
	} {
		testkit.Equal(t, want, list.Covering(providerOf(model), model, now) != nil)
	}
}

func FuzzACooldownIsBounded(f *testing.F) {
	for _, row := range rows(f) {
		f.Add(row.Error, "x-used-percent", "")
	}
	for _, value := range []string{"NaN", "Inf", "-1", "1e400", "9999999999999h", "9999-01-01T00:00:00Z"} {
		f.Add("429 wait 1ſ", "x-İ-utilization", value)
	}
	f.Fuzz(func(t *testing.T, text, name, value string) {
		var m Memory
		m.Report(settings, &Answer{Model: "a/b", Error: text, Headers: headers{"retry-after": value, name: value}}, now)
		for _, cooldown := range m.Cooldowns {
			if wait := cooldown.Until.Sub(now); wait <= 0 || wait > longestCooldown {
				t.Errorf("a wait of %s", wait)
			}
		}
	})
}
