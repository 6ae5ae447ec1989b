package cli

import (
	"fmt"

	"pi-auto/eval/tune"
	"pi-auto/router"
)

func (a *app) applyTuning(s *setup, tuning *tune.Tuning, write bool) error {
	if tuning.Finding != tune.Proposed {
		return nil
	}
	project := a.ProjectConfig()
	if !write && project != "" {
		a.say("This result depends on " + project + ". --write tunes without that file, unless --config names it")
		return nil
	}
	if !write {
		a.say("Add --write to apply this to " + a.WritablePath())
		return nil
	}
	settings := make([]router.Setting, len(tuning.Changes))
	for i, change := range tuning.Changes {
		settings[i] = router.Setting{Key: change.Key, Value: change.To}
	}
	if err := a.EditConfig(settings, s.Library()); err != nil {
		return err
	}
	a.say(fmt.Sprintf("Wrote %s, tuned for %s.", a.WritablePath(), s.Edition.Name))
	if s.Config.CapabilitySource == "aa" && s.RescalesOverrides() {
		a.warn(
			"capabilitySource was left as it is, because naming the edition would put your intelligence overrides on " +
				"another scale",
		)
	}
	if project != "" {
		a.warn(project + " was left out of the tuning, and still applies in this project")
	}
	return nil
}
