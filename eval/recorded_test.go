package eval

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"pi-auto/internal/testkit"
	"pi-auto/pi/catalog"
	"pi-auto/test/routertest"
)

// The corpus that docs/figures.md describes is other people's, and is not in the repository.
func TestTheRecordedCorpus(t *testing.T) {
	dir := os.Getenv("PI_AUTO_CORPUS")
	if dir == "" {
		t.Skip("set PI_AUTO_CORPUS to the folder of the recorded sessions")
	}
	pool := catalog.Models(
		func(provider string) bool { return slices.Contains([]string{"anthropic", "openai"}, provider) },
	)
	report := reportOnFolder(t, routertest.New(t, pool), utc, dir)
	testkit.Equal(
		t,
		"54 489 4683 458.27 1.03",
		fmt.Sprintf(
			"%d %d %d %.2f %.2f",
			report.Sessions,
			report.Turns,
			report.Requests,
			report.Recorded.Cost,
			report.Recorded.Other,
		),
	)
	if gap := float64(policy(t, report.Policies, "as-recorded").Cost)/report.Recorded.Repriced - 1; math.Abs(gap) > 0.05 {
		t.Errorf("as-recorded is %.3f from repriced", gap)
	}
}
