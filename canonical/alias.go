package canonical

import (
	_ "embed"
	"strings"
	"sync"
)

// Both columns are normalised. An id may start with "provider/".
//
//go:embed aliases.csv
var aliasFile string

var aliases = sync.OnceValue(func() map[string]string {
	lines := strings.Fields(aliasFile)[1:]
	table := make(map[string]string, len(lines))
	for _, line := range lines {
		id, name, _ := strings.Cut(line, ",")
		table[id] = name
	}
	return table
})

// A Name is the forms under which a provider's model may be known.
type Name struct {
	// ID is as the provider gives it.
	ID string
	// Common is the same for a model at every provider.
	Common string
	// Own is what this provider means by the id, where providers differ; else Common.
	Own string
}

// NameOf returns the names of a provider's model.
func NameOf(provider, id string) Name {
	normal := Normalize(id)
	name := Name{ID: id, Common: normal}
	if alias, ok := aliases()[normal]; ok {
		name.Common = alias
	}
	name.Own = name.Common
	if alias, ok := aliases()[provider+"/"+normal]; ok {
		name.Own = alias
	}
	return name
}
