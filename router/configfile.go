package router

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"

	"pi-auto/datasets"
	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
	"pi-auto/internal/suggest"
	"pi-auto/router/funds"
)

// ConfigLimit is the largest config file that is read.
const ConfigLimit = files.MiB

// configFile has the settings either at the top or inside "router".
type configFile struct {
	Schema string `json:"$schema" doc:"Tells an editor where this schema is."`
	Router Config `json:"router" doc:"An optional wrapper around the settings."`
	Config
}

// Merge returns c with the settings of a config file laid over it, key by key.
// An error names the file, the line and the key.
func (c Config) Merge(name string, text []byte, library datasets.Library) (Config, error) {
	doc, err := jsonc.Parse(name, text)
	if err != nil {
		return c, err
	}
	merged, err := c.merge(doc, library)
	if err != nil {
		if advice := foreignAdvice(doc); advice != "" {
			err = fmt.Errorf("%w. %s", err, advice)
		}
	}
	return merged, err
}

// FilterIn returns the modelFilter of a file that is not trusted. Its other settings may
// be wrong, but a key that looks like a slip for the filter's is still an error. The error
// quotes nothing, since the file could be a link to a secret, or be written to be read by a model.
func FilterIn(name string, text []byte) (Filter, error) {
	config, err := settingIn(name, text, "modelFilter")
	if err == nil {
		return config.ModelFilter, nil
	}
	if mistake, ok := errors.AsType[*jsonc.Error](err); ok {
		name = fmt.Sprintf("%s:%d", name, mistake.Line)
	}
	return Filter{}, fmt.Errorf("%s: invalid JSON, or a mistake in modelFilter", name)
}

// BudgetIn returns the budget of a file that is not trusted. One with a mistake is ignored, as the rest is.
func BudgetIn(text []byte) funds.Caps {
	config, _ := settingIn("", text, "budget")
	return config.Budget
}

// settingIn reads one key of a file, and passes over the others.
func settingIn(name string, text []byte, key string) (Config, error) {
	doc, err := jsonc.Parse(name, text)
	if err != nil {
		return Config{}, err
	}
	for _, value := range []*hujson.Value{settingsOf(doc), &doc.Root} {
		if object, ok := value.Value.(*hujson.Object); ok {
			object.Members = slices.DeleteFunc(object.Members, func(member hujson.ObjectMember) bool {
				return suggest.Meant(jsonc.Key(&member), []string{key, "router"}) == ""
			})
		}
	}
	return Config{}.merge(doc, datasets.Library{})
}

func (c Config) merge(doc *jsonc.Document, library datasets.Library) (Config, error) {
	file := configFile{Router: c, Config: c}
	if err := doc.Decode(&doc.Root, "", &file); err != nil {
		return c, err
	}
	merged, settings := file.Config, settingsOf(doc)
	if root, ok := doc.Root.Value.(*hujson.Object); ok && settings != &doc.Root {
		merged = file.Router
		for i := range root.Members {
			if key := jsonc.Key(&root.Members[i]); key != "router" && key != "$schema" {
				return c, doc.Errorf(&root.Members[i].Name, `%s: stands beside "router"; move it inside`, key)
			}
		}
	}
	if source := jsonc.Member(settings, "capabilitySource"); source != nil {
		if _, _, err := library.SourceOf(merged.CapabilitySource); err != nil {
			return c, doc.Errorf(source, "capabilitySource: %w", err)
		}
	}
	return merged, nil
}

// A Setting is one key of a config file with its value.
type Setting struct {
	Key   string
	Value any
}

// EditConfig returns a config file's text with the settings put in. Comments
// and all other keys stay as they are.
func EditConfig(name string, text []byte, settings []Setting) ([]byte, error) {
	doc, err := jsonc.Parse(name, text)
	if err != nil {
		return nil, err
	}
	for _, setting := range settings {
		if err := doc.Set(settingsOf(doc), setting.Key, setting.Value); err != nil {
			return nil, doc.Errorf(&doc.Root, "%s: %w", setting.Key, err)
		}
	}
	return doc.Bytes(), nil
}

func settingsOf(doc *jsonc.Document) *hujson.Value {
	if wrapped := jsonc.Member(&doc.Root, "router"); wrapped != nil {
		return wrapped
	}
	return &doc.Root
}
