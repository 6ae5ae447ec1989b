package router_test

import (
	"strings"
	"testing"

	"pi-auto/internal/testkit"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func TestAModelThatIsNotInThePoolGetsNoFarFetchedSuggestion(t *testing.T) {
	pool := append(madeup.Pool(), madeup.Model("openai", "gpt-5.4", 1, 4, 200_000))
	for ref, want := range map[string]string{
		"anthropic/claude-opus-4-8": "the pool has no model of anthropic. Run /login",
		"openai/gpt-5.5:high":       "leave it out of the pool",
		"local/private":             "(valid: acme/mid, ",
		"acme/big":                  "(valid: acme/mid, ",
		"orbit/bigg:high":           `did you mean "orbit/big"`,
		"top":                       `did you mean "orbit/top"`,
	} {
		_, _, err := routertest.New(t, pool).Find(ref)
		testkit.Fails(t, err, want)
		testkit.Equal(t, strings.Contains(want, "did you mean"), strings.Contains(err.Error(), "did you mean"))
	}
}

func TestAnIdleOverrideGetsNoFarFetchedSuggestion(t *testing.T) {
	r := routertest.MadeUp(t, `{"modelOverrides": {"local/private": {"costCoef": 2}}}`)
	testkit.Equal(t, []string{`modelOverrides: "local/private" matches no model in the pool`}, r.Warnings())
}
