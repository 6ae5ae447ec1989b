// Package catalog is a copy of the chat models built into Pi 1.12.0 (@earendil-works/pi-ai, MIT licence).
//
// It gives a pool to a user who has none yet, and list prices. A maker is a provider that serves its own
// models, and a model's list price is what its maker asks. A gateway, such as OpenRouter, resells the models
// of many makers. scripts/catalog.js rewrites the copy.
package catalog

import (
	_ "embed"
	"strings"

	json "github.com/goccy/go-json"

	"pi-auto/model"
)

//go:embed models.jsonl
var modelLines string

// A maker sells its own models at list price. A gateway resells many makers'
// with a separate limit for each. An outlet is a plan or a regional shop.
//
//go:embed providers.csv
var providerKinds string

// IsMaker reports whether provider is a maker's main shop.
func IsMaker(provider string) bool {
	return strings.Contains(providerKinds, "\n"+provider+",maker\n")
}

// IsGateway reports whether provider resells many makers with separate limits.
func IsGateway(provider string) bool {
	return strings.Contains(providerKinds, "\n"+provider+",gateway\n")
}

// Providers lists the providers that Pi knows.
func Providers() []string {
	var providers []string
	for _, line := range strings.Fields(providerKinds)[1:] {
		provider, _, _ := strings.Cut(line, ",")
		providers = append(providers, provider)
	}
	return providers
}

// Models returns the models of the wanted providers. It parses no others.
func Models(wanted func(provider string) bool) []model.Model {
	var models []model.Model
	current, keep := "", false
	for line := range strings.Lines(modelLines) {
		if provider, _, _ := strings.Cut(line[len(`{"provider":"`):], `"`); provider != current {
			current, keep = provider, wanted(provider)
		}
		if keep {
			models = append(models, model.Model{})
			mustParse(line, &models[len(models)-1])
		}
	}
	return models
}

func mustParse(line string, into any) {
	if err := json.Unmarshal([]byte(line), into); err != nil {
		panic("catalog: a bundled line is broken: " + err.Error())
	}
}
