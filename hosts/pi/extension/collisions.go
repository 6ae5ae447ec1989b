package extension

import (
	"fmt"
	"os"
	"strings"

	"pi-auto/hosts/pi"
)

// The extensions that use the same model and command names.
var replaced = []string{"pi-model-auto", "pi-model-policy", "pi-task-models"}

// Collisions warns of installed extensions whose models or commands collide with this one's.
func Collisions(folder pi.Folder) (warnings []string) {
	settings, err := folder.Settings()
	if err != nil {
		warnings = append(warnings, fmt.Sprintf("cannot check for colliding extensions: %v", err))
	}
	var present []string
	for _, entry := range append(settings.Packages, settings.Extensions...) {
		if object, ok := entry.(map[string]any); ok {
			entry = object["source"]
		}
		present = append(present, fmt.Sprint(entry))
	}
	entries, _ := os.ReadDir(folder.Path("extensions")) // Install has just written there
	for _, entry := range entries {
		present = append(present, entry.Name())
	}
	for _, source := range present {
		for _, name := range replaced {
			if strings.Contains(source, name) {
				warnings = append(
					warnings,
					fmt.Sprintf(
						"%s is installed too, and its model or command names collide with pi-auto's; remove %q with `pi remove`, "+
							"or from the extensions folder",
						name,
						source,
					),
				)
			}
		}
	}
	return warnings
}
