package tune

import (
	"reflect"
	"slices"

	"pi-auto/frontier"
	"pi-auto/router"
)

// A Change is one key of the config that tuning would alter.
type Change struct {
	Key  string `json:"key"`
	From any    `json:"from"`
	To   any    `json:"to"`
}

// changes lists what must be written to turn the router's config into the policy.
func changes(r *router.Router, tuned router.Rules) []Change {
	var list []Change
	add := func(key string, from, to any) {
		if !reflect.DeepEqual(from, to) {
			list = append(list, Change{key, from, to})
		}
	}
	old := r.Config
	// The editions of "aa" price quality in different units, so a worth holds for one of them only.
	if old.CapabilitySource == "aa" && !r.RescalesOverrides() {
		add("capabilitySource", old.CapabilitySource, r.Edition.Name)
	}
	add("strategy", old.Strategy, tuned.Strategy)
	add("weights", old.Weights, tuned.Weights)
	differs := func(mode frontier.Mode) bool { return r.Worth(mode) != tuned.Worth[mode] }
	if !slices.ContainsFunc(frontier.Modes[:], differs) {
		tuned.Worth = old.Worth
	}
	add("worth", byMode(old.Worth), byMode(tuned.Worth))
	add("followUp", old.FollowUp, tuned.FollowUp)
	add("handDown", orFalse(old.HandDown), orFalse(tuned.HandDown))
	add("modeModels", byMode(old.ModeModels), byMode(tuned.ModeModels))
	add("escalation", orFalse(old.Escalation), orFalse(tuned.Escalation))
	add("contextCap", orFalse(old.ContextCap), orFalse(tuned.ContextCap))
	return list
}

// modeValues is a map of modes that is written weakest first, not by name.
type modeValues[T any] struct {
	Low    *T `json:"low,omitempty"`
	Medium *T `json:"medium,omitempty"`
	High   *T `json:"high,omitempty"`
	Ultra  *T `json:"ultra,omitempty"`
}

func byMode[T any](values map[frontier.Mode]T) modeValues[T] {
	at := func(mode frontier.Mode) *T {
		if value, given := values[mode]; given {
			return &value
		}
		return nil
	}
	return modeValues[T]{at(frontier.Low), at(frontier.Medium), at(frontier.High), at(frontier.Ultra)}
}

func orFalse[T any](setting *T) any {
	if setting == nil {
		return false
	}
	return *setting
}
