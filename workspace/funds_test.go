package workspace

import (
	"testing"

	"pi-auto/hosts/pi"
	"pi-auto/internal/testkit"
	"pi-auto/router/funds"
	"pi-auto/test/madeup"
)

func TestOnlyADeclaredPlanMakesFunds(t *testing.T) {
	w := &Workspace{Folder: pi.Folder{Dir: t.TempDir()}}
	settings := funds.Settings{Plans: map[string]funds.PlanSetting{"acme": {Enabled: new(false)}}}
	testkit.Equal(t, (*funds.Funds)(nil), w.Funds(&settings, madeup.Morning))
	settings.Plans["orbit"] = funds.PlanSetting{}
	testkit.Equal(t, &funds.Funds{Plans: []funds.Plan{{Provider: "orbit"}}}, w.Funds(&settings, madeup.Morning))
}
