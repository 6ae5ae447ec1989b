package router_test

import (
	"strings"
	"testing"

	"pi-auto/datasets"
	"pi-auto/frontier"
	"pi-auto/internal/testkit"
	"pi-auto/router"
	"pi-auto/test/routertest"
)

func TestAMistakeInAConfigIsNamedWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"modelFliter\": {}}": `c.json:2: unknown key ` +
			`"modelFliter"; did you mean "modelFilter"?`,
		`{"router": {"modelOverrides": {"a": ` +
			`{"costCoeff": 1}}}}`: `router.modelOverrides.a: unknown key "costCoeff"; ` +
			`did you mean "costCoef"?`,
		"{\"router\": {\n\"log\": true}\n": "c.json:2: invalid JSON: " +
			"parsing object after value: the file ends early",
		`{"log": "yes"}`: `log: expected true or ` +
			`false, not "yes"`,
		`{"log": true, "log": false}`: `key "log" is given twice`,
		`{"router": {}, "modelFilter": {}}`: `modelFilter: ` +
			`stands beside "router"`,
		`{"modelFilter": {"include": "acme"}}`: "modelFilter.include: " +
			"expected a list",
		`{"modelFilter": {"exclude": [""]}}`: "modelFilter.exclude[0]: " +
			"must not be empty",
		`{"modelOverrides": {"a": {"costCoef": 0}}}`:                                      "must be above 0",
		`{"modelOverrides": {"a": {"costCoefHours": [{"hours": [1, 25], "factor": 1}]}}}`: "hours[1]: must be at most 24",
		`{"escalation": {"mode": "high"}}`:                                                `key "afterRequests" is missing`,
		`{"modeModels": {"strong": "a/b"}}`:                                               `unknown mode "strong"`,
		`{"capabilitySource": "rmap"}`:                                                    `did you mean "ramp"?`,
		strings.Repeat("[", 100_000): "nested deeper than the " +
			"limit of 64",
		"": "c.json:1: invalid JSON: " +
			"the file is empty",
	} {
		_, err := router.DefaultConfig().Merge("c.json", []byte(text), datasets.Library{})
		testkit.Fails(t, err, want)
	}
}

func TestOnlyTheFilterOfAnUntrustedFileHasToBeRight(t *testing.T) {
	filter, err := router.FilterIn(
		"c.json",
		[]byte(`{"other": 1, "router": {"capabilitySource": "theirs", "modelFilter": {"exclude": ["a"]}}}`),
	)
	testkit.Check(t, err)
	testkit.Equal(t, router.Filter{Exclude: []string{"a"}}, filter)
	_, err = router.FilterIn("c.json", []byte(`{"modelFliter": {}}`))
	testkit.Fails(t, err, "c.json:1: invalid JSON, or a mistake in modelFilter")
}

func TestALaterLayerOverridesKeyByKey(t *testing.T) {
	config := routertest.New(
		t,
		nil,
		`{"weights": {"toolDensity": 0.9}, "modelFilter": {"include": ["a"], "exclude": ["b"]}, "escalation": `+
			`{"afterRequests": 8, "mode": "high"}, "classifier": "off"}`,
		`{"router": {"weights": {"lastUserLen": 0}, "modelFilter": {"include": ["c"]}, "escalation": false, "quota": false}}`,
	).Config
	want := router.DefaultConfig()
	want.Weights.ToolDensity, want.Weights.LastUserLen, want.Classifier.Enabled, want.Quota.Enabled = 0.9, 0, false, false
	want.ModelFilter = router.Filter{Include: []string{"c"}, Exclude: []string{"b"}}
	testkit.Equal(t, want, config)
}

func TestAnEditKeepsCommentsAndOtherKeys(t *testing.T) {
	before := `// mine
{
  "router": {
    "log": true, // for now
    "weights": {
      // guessed
      "lastUserLen": 0.7,
    },
    "escalation": { /* soon */ "afterRequests": 2, "mode": "high" } // last
  }
}
`
	after, err := router.EditConfig("c.json", []byte(before), []router.Setting{
		{
			Key:   "weights",
			Value: map[string]int{"lastUserLen": 0, "toolDensity": 1},
		},
		{Key: "escalation", Value: false},
		{Key: "followUp", Value: false},
	})
	testkit.Check(t, err)
	testkit.Golden(t, "testdata/edited.jsonc", string(after))
}

func TestALaterLayerNeedNotRepeatARequiredKey(t *testing.T) {
	config := routertest.New(t, nil,
		`{"escalation": {"afterRequests": 8, "mode": "high"}, "contextCap": {"aboveTokens": 9, "mode": "low"}}`,
		`{"escalation": {"mode": "ultra"}, "contextCap": {"aboveTokens": 50}}`).Config
	testkit.Equal(t, &router.Escalation{AfterRequests: 8, Mode: frontier.Ultra}, config.Escalation)
	testkit.Equal(t, &router.ContextCap{AboveTokens: 50, Mode: frontier.Low}, config.ContextCap)
}
