//go:build noaa

package datasets

import (
	"testing"

	"pi-auto/internal/testkit"
)

func TestWithoutItsTablesASourceAsksForAnImport(t *testing.T) {
	for _, name := range []string{"aa", "aa-v5"} {
		_, _, err := Library{}.Select(name)
		testkit.Fails(t, err, "datasets import")
	}
}
