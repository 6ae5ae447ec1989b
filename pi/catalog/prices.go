package catalog

import (
	_ "embed"
	"strings"
	"sync"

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
	lookup.Lock()
	defer lookup.Unlock()
	if prices, found := lookup.parsed[name]; found {
		return prices, true
	}
	line, found := lineOf(name)
	if !found {
		return costs.Prices{}, false
	}
	var prices costs.Prices
	mustParse(line, &prices)
	lookup.parsed[name] = prices
	return prices, true
}

// A large pool asks for the same few names at each reseller and effort.
var lookup = struct {
	sync.Mutex
	parsed map[string]costs.Prices
}{parsed: map[string]costs.Prices{}}

// lineOf bisects the sorted lines in place, and returns what follows the name.
func lineOf(name string) (prices string, found bool) {
	for _, lines, _ := strings.Cut(listPrices, "\n"); lines != ""; {
		middle := strings.LastIndexByte(lines[:len(lines)/2], '\n') + 1
		line, later, _ := strings.Cut(lines[middle:], "\n")
		switch listed, prices, _ := strings.Cut(line, " "); {
		case listed == name:
			return prices, true
		case listed < name:
			lines = later
		default:
			lines = lines[:middle]
		}
	}
	return "", false
}
