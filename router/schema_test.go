package router_test

import (
	"encoding/json"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"pi-auto/datasets"
	"pi-auto/internal/testkit"
	"pi-auto/test/routertest"
)

func TestAnEditorAndTheRouterAcceptTheSameConfigs(t *testing.T) {
	var schema jsonschema.Schema
	testkit.Check(t, json.Unmarshal([]byte(testkit.Read(t, "../model-router.schema.json")), &schema))
	editor, err := schema.Resolve(nil)
	testkit.Check(t, err)
	lower := routertest.New(t, nil, `{"escalation": {"afterRequests": 8, "mode": "high"}}`).Config

	for text, valid := range map[string]bool{
		`{"quota": false, "cacheAware": true, "classifier": "off"}`: true,
		`{"classifier": false, "quota": {"maxRetries": 0}}`:         true,
		`{"router": {"escalation": false, "contextCap": null}}`:     true,
		`{"escalation": {"mode": "ultra"}}`:                         true,
		`{"willingness": {"low": 0}, "modeModels": {"high": "a"}}`:  true,

		`{"modelOverrides": {"a": {"costCoefHours": [{"hours": [1, 24], "factor": 2}]}}}`: true,
		`{"modelOverrides": {"a": {"costCoefHours": [{"hours": [1, 25], "factor": 2}]}}}`: false,
		`{"modelOverrides": {"a": {"costCoefHours": [{"hours": [1], "factor": 2}]}}}`:     false,
		`{"modelOverrides": {"a": {"costCoefHours": [{"hours": [1, 2]}]}}}`:               false,

		`{"quota": "off"}`:                           false,
		`{"classifier": "on"}`:                       false,
		`{"escalation": true}`:                       false,
		`{"escalation": {"afterRequests": 1.5}}`:     false,
		`{"cacheAware": null}`:                       false,
		`{"router": {"modelFliter": {}}}`:            false,
		`{"modelFilter": {"exclude": [""]}}`:         false,
		`{"modeModels": {"strong": "a"}}`:            false,
		`{"willingness": {"low": -1}}`:               false,
		`{"modelOverrides": {"a": {"costCoef": 0}}}`: false,
	} {
		var config any
		testkit.Check(t, json.Unmarshal([]byte(text), &config))
		if err := editor.Validate(config); (err == nil) != valid {
			t.Errorf("the schema on %s: got %v, want valid = %v", text, err, valid)
		}
		if _, err := lower.Merge("c.json", []byte(text), datasets.Library{}); (err == nil) != valid {
			t.Errorf("the router on %s: got %v, want valid = %v", text, err, valid)
		}
	}
}
