package catalog

import (
	_ "embed"
	"strings"

	"pi-auto/costs"
)

// A line for each model name: the name, a space, and its prices. It is derived
// from models.jsonl by `go test -update`, so that a lookup need not parse that.
//
//go:embed list-prices.txt
var listPrices string

// ListPrices returns a model's prices at its maker, by its normalised name.
// Where the maker no longer lists it, they are those of the median reseller.
func ListPrices(name string) (costs.Prices, bool) {
	_, rest, found := strings.Cut(listPrices, "\n"+name+" ")
	if !found {
		return costs.Prices{}, false
	}
	line, _, _ := strings.Cut(rest, "\n")
	var prices costs.Prices
	mustParse(line, &prices)
	return prices, true
}
