package model

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"

	"pi-auto/internal/files"
	"pi-auto/internal/jsonc"
)

// PoolLimit is over twenty times the size of Pi's whole catalogue.
const PoolLimit = 16 * files.MiB

// usualMost is more models than the catalogue has.
const usualMost = 4_000

// ParsePool reads a JSON array of Pi model objects, which messages call name.
func ParsePool(name string, text []byte) ([]Model, error) {
	// Growing a long list would copy these large values again and again.
	models := make([]Model, 0, min(bytes.Count(text, []byte(`"provider"`)), usualMost))
	if err := jsonc.Unmarshal(name, text, &models); err != nil {
		return nil, err
	}
	if len(models) == 0 {
		return nil, fmt.Errorf("%s: the pool has no models", name)
	}
	first := make(map[[2]string]int, len(models))
	for i := range models {
		model := &models[i]
		if model.Provider == "" || model.ID == "" {
			return nil, fmt.Errorf(`%s: model number %d needs both "provider" and "id"`, name, i+1)
		}
		key := [2]string{model.Provider, model.ID}
		earlier, repeated := first[key]
		if repeated && !reflect.DeepEqual(model, &models[earlier]) {
			return nil, fmt.Errorf("%s: models number %d and %d are both %s, but differ", name, earlier+1, i+1, model.Key())
		}
		first[key] = i
	}
	return slices.Clip(models), nil
}
