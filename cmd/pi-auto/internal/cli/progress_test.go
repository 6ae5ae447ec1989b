package cli

import (
	"strings"
	"testing"
	"time"

	"pi-auto/internal/testkit"
)

func TestABarIsDrawnOnlyOnceWorkProvesLongAndIsWipedAtItsEnd(t *testing.T) {
	var screen strings.Builder
	var now time.Time
	advance := lateBar(&screen, "Reading", func() time.Time { return now })
	advance(4)
	testkit.Equal(t, "", screen.String())

	now = now.Add(patience)
	advance(4)
	testkit.Mentions(t, screen.String(), "Reading", "50%")

	advance(4)
	advance(4)
	drawn := strings.Split(strings.TrimSuffix(screen.String(), "\r"), "\r")
	testkit.Equal(t, "", strings.TrimSpace(drawn[len(drawn)-1]))
}

func TestThereIsNoBarOffATerminal(t *testing.T) {
	a := app{Stderr: &strings.Builder{}, Now: time.Now}
	testkit.Equal(t, true, a.progressBar("Reading") == nil)
}
