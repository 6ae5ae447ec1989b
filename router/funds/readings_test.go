package funds

import (
	"testing"
	"time"

	"pi-auto/internal/testkit"
	"pi-auto/router/quota"
)

func TestReadingsMakePlansUnlessTheUserSaysOtherwise(t *testing.T) {
	soon, past := noon.Add(time.Hour), noon.Add(-time.Hour)
	counted := func(hours time.Duration) Window { return Window{Length: hours * time.Hour, Used: 0.1, ResetsAt: soon} }
	f := Funds{Plans: []Plan{{"counted", []Window{counted(5), counted(24)}}}}
	f.AddReadings(&Settings{Plans: map[string]PlanSetting{"cash": {Enabled: new(false)}}}, quota.Readings{
		{Provider: "cash", Minutes: 300, Used: 0.5, ResetsAt: soon},
		{Provider: "counted", Minutes: 300, Used: 0.5, ResetsAt: soon},
		{Provider: "counted", Minutes: 1440, Used: 0.5, ResetsAt: past},
		{Provider: "reset", Slot: "primary", Used: 1, ResetsAt: past},
	}, noon)
	testkit.Equal(t, []Plan{
		{"counted", []Window{{Length: 5 * time.Hour, Used: 0.5, ResetsAt: soon}, counted(24)}},
		{"reset", []Window{{Slot: "primary"}}},
	}, f.Plans)
	testkit.Equal(t, true, f.OnPlan("reset", "any", noon))
}
