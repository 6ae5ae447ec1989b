package parallel

import (
	"slices"
	"testing"

	"pi-auto/internal/testkit"
)

func TestChunksRunEveryJobOnce(t *testing.T) {
	for count := range 14 {
		runs := make([]int, count)
		Chunks(count, 4, func(i int) { runs[i]++ })
		testkit.Equal(t, slices.Repeat([]int{1}, count), runs)
	}
}
