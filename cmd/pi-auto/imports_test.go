package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pi-auto/internal/testkit"
)

// Each layer may import its own packages and those of the layers below, but not those of its neighbours.
var layers = [][]string{
	{"cmd"},
	{"hosts", "conversation", "eval", "spend"},
	{"workspace"},
	{"router"},
	{"canonical", "classifier", "costs", "datasets", "difficulty", "frontier", "model", "pi", "transcript"},
	{"internal"},
}

// The small packages build on one another.
const smallPackages = 4

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "pi-auto/...").Output()
	testkit.Check(t, err)
	placeOf := func(path string) (folder string, layer int) {
		folder = strings.Split(path, "/")[1]
		return folder, slices.IndexFunc(layers, func(folders []string) bool { return slices.Contains(folders, folder) })
	}
	checked := 0
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		folder, layer := placeOf(paths[0])
		if folder == "test" {
			continue
		}
		for _, path := range paths[1:] {
			if !strings.HasPrefix(path, "pi-auto/") {
				continue
			}
			checked++
			imported, below := placeOf(path)
			if layer < 0 || below <= layer && imported != folder && (layer != smallPackages || below != layer) {
				t.Errorf("%s must not import %s", paths[0], path)
			}
		}
	}
	testkit.Equal(t, true, checked > 100)
}
