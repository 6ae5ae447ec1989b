package suggest

import (
	"testing"

	"pi-auto/internal/testkit"
)

func TestOnlyATypingSlipGetsASuggestion(t *testing.T) {
	valid := []string{"quota", "ramp", "log", "modelFilter", "acme/mid", "orbit/top"}
	for typed, want := range map[string]string{
		"modelFliter": "modelFilter", "MODEL_FILTERS": "modelFilter", "rmap": "ramp", "logs": "log",
		"orbit/tpo": "orbit/top", "orbti/top": "orbit/top", "orbit-top": "orbit/top",
		"autoEnable": "", "models": "", "low-": "", "acme/big": "", "orbit/mid": "", "": "",
	} {
		if got := Meant(typed, valid); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}

func TestAnUnknownNameThatIsNoSlipGetsTheChoices(t *testing.T) {
	err := Unknown("mode", "strong", []string{"low", "high"})
	testkit.Equal(t, `unknown mode "strong" (valid: low, high)`, err.Error())
}
