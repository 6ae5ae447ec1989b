package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pi-auto/canonical"
	"pi-auto/costs"
	"pi-auto/internal/testkit"
)

func every(string) bool { return true }

func TestListPricesFollowTheCatalogue(t *testing.T) {
	makers, others := map[string][]costs.Prices{}, map[string][]costs.Prices{}
	for _, model := range Models(every) {
		listings := others
		if IsMaker(model.Provider) {
			listings = makers
		}
		name := canonical.NameOf(model.Provider, model.ID).Own
		// A tagged listing is on special terms, even where it is the same model.
		tagged := strings.Contains(name, ":") || strings.HasSuffix(model.ID, ":tee")
		if model.Cost.Listed() && !tagged {
			listings[name] = append(listings[name], model.Cost)
		}
	}
	maps.Copy(others, makers)
	var file strings.Builder
	file.WriteString("# Generated from models.jsonl by `go test -update`.\n")
	for _, name := range slices.Sorted(maps.Keys(others)) {
		listings := others[name]
		slices.SortStableFunc(listings, func(a, b costs.Prices) int { return cmp.Compare(a.Blended(), b.Blended()) })
		line, err := json.Marshal(listings[len(listings)/2])
		testkit.Check(t, err)
		fmt.Fprintf(&file, "%s %s\n", name, line)
	}
	testkit.Golden(t, "list-prices.txt", file.String())
}

func TestEveryProviderHasAKind(t *testing.T) {
	models := Models(every)
	testkit.Equal(t, 1767, len(models))
	for _, model := range models {
		if !slices.Contains(Providers(), model.Provider) {
			t.Fatalf("providers.csv lacks %s", model.Provider)
		}
	}
}

func TestEveryListedNameIsFound(t *testing.T) {
	for _, line := range strings.Split(strings.TrimSpace(listPrices), "\n")[1:] {
		name, want, _ := strings.Cut(line, " ")
		got, _ := lineOf(name)
		_, unlisted := lineOf(name + "?")
		testkit.Equal(t, []any{want, false}, []any{got, unlisted})
	}
}

func TestListPricesAreTheMakers(t *testing.T) {
	prices, _ := ListPrices("claude-opus-4-8")
	testkit.Equal(t, costs.Rates{Input: 5, Output: 25, CacheRead: 0.5, CacheWrite: 6.25}, prices.Rates)
	_, found := ListPrices("claude-opus")
	testkit.Equal(t, false, found)
}
