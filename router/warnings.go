package router

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-auto/datasets"
	"pi-auto/frontier"
	"pi-auto/internal/suggest"
)

// Warnings lists the parts of the config that have no effect on this pool.
func (r *Router) Warnings() []string {
	warnings := slices.Concat(r.filterLog, r.overrideWarnings())
	for _, mode := range frontier.Modes {
		if ref, given := r.Config.ModeModels[mode]; given {
			if _, err := r.ForMode(ref, mode); err != nil {
				warnings = append(warnings, fmt.Sprintf("modeModels.%s is not used: %v", mode, err))
			}
		}
	}
	if _, err := r.classifierRoute(); err != nil {
		warnings = append(warnings, "classifierModel is not used: "+err.Error())
	}
	warnings = append(warnings, r.planWarnings()...)
	if r.rater.bare && r.Edition.Source.Name == "aa" && len(r.Config.Willingness) > 0 {
		const unclear = "the unit of willingness depends on the edition; it is now %s (%s). " +
			"Name the edition in capabilitySource"
		warnings = append(warnings, fmt.Sprintf(unclear, r.Edition.Unit(), r.Edition.Name))
	}
	return warnings
}

// planWarnings finds slips in the names of plans. Any other name may be of a provider that this pool lacks.
func (r *Router) planWarnings() (warnings []string) {
	if len(r.Config.Plans) == 0 {
		return nil
	}
	names := []string{"claude-code", "codex"}
	for _, e := range r.Endpoints {
		if !slices.Contains(names, e.Model.Provider) {
			names = append(names, e.Model.Provider)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Config.Plans)) {
		if hint := suggest.Hint(name, names); hint != "" && !slices.Contains(names, name) {
			warnings = append(warnings, fmt.Sprintf("plans: no provider is called %q%s", name, hint))
		}
	}
	return warnings
}

// Each suggestion compares a name with the whole pool.
const mostSuggestions = 10

func (r *Router) overrideWarnings() (warnings []string) {
	matched := map[string][]*Endpoint{}
	for _, e := range r.Endpoints {
		for _, key := range r.overrides.keysOf(e) {
			matched[key] = append(matched[key], e)
		}
	}
	accountedFor := func(e *Endpoint) bool { return !e.automatic() || len(e.points) > 0 || r.inModeModels(e) }
	for _, key := range slices.Sorted(maps.Keys(r.Config.ModelOverrides)) {
		endpoints := matched[key]
		switch {
		case len(endpoints) == 0 && len(warnings) >= mostSuggestions:
			warnings = append(warnings, fmt.Sprintf("modelOverrides: %q matches no model in the pool", key))
		case len(endpoints) == 0:
			hint := r.modelHint(key)
			warnings = append(warnings, fmt.Sprintf("modelOverrides: %q matches no model in the pool%s", key, hint))
		case !slices.ContainsFunc(endpoints, accountedFor):
			why := r.whyUnrated(endpoints[0], r.otherEditions())
			warnings = append(warnings, fmt.Sprintf("modelOverrides: %q is never picked: %s", key, why))
		}
	}
	return warnings
}

func (r *Router) inModeModels(e *Endpoint) bool {
	namesIt := func(route Route) bool { return route.Point != nil && route.Endpoint == e }
	return slices.ContainsFunc(r.modeRoutes[:], namesIt)
}

// Skipped is a model of the pool that has no point.
type Skipped struct {
	Model  string `json:"model"`
	Reason string `json:"reason"`
}

// Skipped lists the models that are left out, by name.
func (r *Router) Skipped() []Skipped {
	skipped, others := []Skipped{}, r.otherEditions()
	for _, e := range r.Endpoints {
		switch {
		case e.Filtered:
			skipped = append(skipped, Skipped{e.Key, "barred by modelFilter"})
		case e.Override.offFrontier():
			skipped = append(skipped, Skipped{e.Key, "its override says frontier: false"})
		case e.unreachable != "":
			skipped = append(skipped, Skipped{e.Key, e.unreachable})
		case len(e.points) == 0:
			skipped = append(skipped, Skipped{e.Key, r.whyUnrated(e, others)})
		}
	}
	slices.SortFunc(skipped, func(a, b Skipped) int { return strings.Compare(a.Model, b.Model) })
	return skipped
}

// IdleProviders lists the allowed providers that have no point.
func (r *Router) IdleProviders() []string {
	used := map[string]bool{}
	for _, e := range r.Endpoints {
		if !e.Filtered {
			used[e.Model.Provider] = used[e.Model.Provider] || len(e.points) > 0 || r.inModeModels(e)
		}
	}
	maps.DeleteFunc(used, func(_ string, used bool) bool { return used })
	return slices.Sorted(maps.Keys(used))
}

func (r *Router) otherEditions() (editions []*datasets.Edition) {
	for _, source := range datasets.Sources() {
		editions = append(editions, r.library.Editions(source)...)
	}
	return slices.DeleteFunc(editions, func(edition *datasets.Edition) bool { return edition.Name == r.Edition.Name })
}

func (r *Router) whyUnrated(e *Endpoint, others []*datasets.Edition) string {
	why := "no row in " + r.Edition.Name
	if rows, _ := r.Edition.Match(e.name); len(rows) > 0 {
		why = fmt.Sprintf("cannot run at %s, the effort measured in %s", rows[0].Effort, r.Edition.Name)
	}
	var having []string
	for _, edition := range others {
		if rows, _ := edition.Match(e.name); slices.ContainsFunc(rows, e.runs) {
			having = append(having, edition.Name)
		}
	}
	if len(having) > 0 {
		why += " (it has one in " + strings.Join(having, ", ") + ")"
	}
	return why
}
