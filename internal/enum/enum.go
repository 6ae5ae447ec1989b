// Package enum turns the names of a small integer type back into values.
//
// Such a type keeps its names in a slice, indexed by value. An empty name stands for "not set".
package enum

import (
	"slices"
	"strings"

	"pi-auto/internal/suggest"
)

// Parse stores the index of text in names. Case and outer spaces are ignored.
// An empty name stands for "not set", and is never offered as a choice.
func Parse[T ~uint8](into *T, what string, names []string, text []byte) error {
	index := slices.Index(names, strings.ToLower(strings.TrimSpace(string(text))))
	if index < 0 {
		return suggest.Unknown(what, string(text), Choices(names))
	}
	*into = T(index)
	return nil
}

// Choices returns the names that a user can type.
func Choices(names []string) []string {
	if names[0] == "" {
		return names[1:]
	}
	return names
}
