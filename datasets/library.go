package datasets

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	json "github.com/goccy/go-json"

	"pi-auto/internal/suggest"
)

// Sources returns the known publishers.
var Sources = sync.OnceValue(func() []*Source {
	var sources []*Source
	if err := json.Unmarshal(sourcesFile, &sources); err != nil {
		panic("datasets: the bundled sources.json is broken: " + err.Error())
	}
	for _, source := range sources {
		source.bundled = sync.OnceValue(source.parseBundled)
	}
	return sources
})

// SourceNamed returns the source of that name, or nil.
func SourceNamed(name string) *Source {
	for _, source := range Sources() {
		if source.Name == name {
			return source
		}
	}
	return nil
}

// A Library is the bundled editions together with imported ones.
// The zero value has just the bundled editions.
type Library struct {
	Imported []*Edition
}

// Editions returns a source's editions, newest first.
func (l Library) Editions(source *Source) []*Edition {
	editions := slices.Clone(source.bundled())
	for _, edition := range l.Imported {
		if edition.Source == source {
			editions = append(editions, edition)
		}
	}
	slices.SortStableFunc(editions, func(a, b *Edition) int { return strings.Compare(a.Date, b.Date) })
	slices.Reverse(editions)
	return editions
}

// Select returns the editions that a name allows, newest first: all of a bare
// source's, or the one that is named.
func (l Library) Select(name string) (editions []*Edition, bare bool, err error) {
	source, bare, err := l.SourceOf(name)
	if err != nil {
		return nil, false, err
	}
	editions = slices.DeleteFunc(
		l.Editions(source),
		func(e *Edition) bool { return !bare && !strings.EqualFold(e.Name, name) },
	)
	if len(editions) == 0 {
		return nil, bare, fmt.Errorf("this build has no %s tables; add one with `pi-auto datasets import FILE`", source.Name)
	}
	return editions, bare, nil
}

// SourceOf returns the source that a source's or edition's name belongs to.
func (l Library) SourceOf(name string) (source *Source, bare bool, err error) {
	var names []string
	is := func(candidate string) bool {
		names = append(names, candidate)
		return strings.EqualFold(candidate, name)
	}
	for _, source := range Sources() {
		if is(source.Name) {
			return source, true, nil
		}
		if slices.ContainsFunc(source.Editions, func(scale Scale) bool { return is(scale.Name) }) {
			return source, false, nil
		}
	}
	for _, edition := range l.Imported {
		if is(edition.Name) {
			return edition.Source, false, nil
		}
	}
	return nil, false, suggest.Unknown("source or edition", name, names)
}
