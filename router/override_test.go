package router_test

import (
	"testing"

	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func TestAnOverrideThatNamesAHostStaysThere(t *testing.T) {
	pool := []model.Model{madeup.Model("a", "z-ai/glm-5.2:tee", 1, 4, 0), madeup.Model("b", "glm-5.2", 1, 4, 0)}
	r := routertest.New(t, pool, `{"modelOverrides": {"glm-5.2:tee": {"costCoef": 0.5}}}`)
	testkit.Near(t, 0.5, r.Endpoint("a/z-ai/glm-5.2:tee").Coefficient.Base)
	testkit.Near(t, 1, r.Endpoint("b/glm-5.2").Coefficient.Base)
}

func TestAProvidersOverrideCoversItsModelsAndYieldsToTheirOwn(t *testing.T) {
	r := routertest.MadeUp(t, `{"modelOverrides": {"Orbit/*": {"costCoef": 0.5}, "top": {"costCoef": 2}}}`)
	for key, want := range map[string]float64{"orbit/big": 0.5, "orbit/top": 2, "acme/mid": 1} {
		testkit.Near(t, want, r.Endpoint(key).Coefficient.Base)
	}
}
