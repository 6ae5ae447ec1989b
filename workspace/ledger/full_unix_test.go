//go:build unix

package ledger

import (
	"syscall"
	"testing"

	"pi-auto/internal/testkit"
	"pi-auto/router/funds"
)

func TestAFullDiskLosesNothing(t *testing.T) {
	l := fresh(t)
	charge(t, l, noon, 1)
	before := contents(t, l.path)

	var usual syscall.Rlimit
	testkit.Check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	full := syscall.Rlimit{Cur: uint64(len(before) + 9), Max: usual.Max}
	testkit.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &full))
	refused := l.Charge(Entry{At: noon, Cash: 2})
	other := At(l.path)
	other.Prepare(noon)
	testkit.Check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	testkit.Fails(t, refused, "cannot be written", "room on its disk")
	for _, each := range []*Ledger{l, other} {
		_, err := each.Read()
		testkit.Fails(t, err, "cannot be written")
	}
	testkit.Equal(t, before, contents(t, l.path))
	l.Prepare(noon)
	testkit.Equal(t, 3.0, spent(t, l, noon)[funds.Day])
}
