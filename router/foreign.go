package router

import (
	"slices"

	"github.com/tailscale/hujson"

	"pi-auto/internal/jsonc"
	"pi-auto/internal/suggest"
)

// foreignAdvice says whose file a config looks like and what to do about it, or
// returns "" if it looks like ours. Other routers use the same file name.
func foreignAdvice(doc *jsonc.Document) string {
	settings, ok := settingsOf(doc).Value.(*hujson.Object)
	if !ok {
		return ""
	}
	ours := jsonc.Keys(configFile{})
	var strange []string
	for i := range settings.Members {
		if key := jsonc.Key(&settings.Members[i]); suggest.Meant(key, ours) == "" {
			strange = append(strange, key)
		}
	}
	switch {
	case slices.Contains(strange, "models") && !slices.Contains(strange, "profiles"):
		return `This looks like the file of an early pi-model-auto. Name its "models" under "modeModels" instead: ` +
			`"cheap" is now "low", and "strong" is "ultra"`
	case 2*len(strange) > len(settings.Members):
		return "This looks like the file of another router, which uses the same name. " +
			"Remove that router with `pi remove` and rename the file; pi-auto runs without one"
	}
	return ""
}
