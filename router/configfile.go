package router

import (
	"github.com/tailscale/hujson"

	"pi-auto/datasets"
	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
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

// ConfigSchema returns the JSON Schema of a config file.
func ConfigSchema() map[string]any {
	schema := jsonc.Schema(configFile{Router: DefaultConfig(), Config: DefaultConfig()})
	schema["$schema"], schema["title"] = "http://json-schema.org/draft-07/schema#", "pi-auto model-router.json"
	return schema
}

func settingsOf(doc *jsonc.Document) *hujson.Value {
	if wrapped := jsonc.Member(&doc.Root, "router"); wrapped != nil {
		return wrapped
	}
	return &doc.Root
}
