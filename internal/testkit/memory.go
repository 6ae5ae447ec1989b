package testkit

import (
	"runtime"
	"testing"
)

// AllocatesUnder requires work to allocate less than that many megabytes in all, which also bounds its peak.
func AllocatesUnder(t testing.TB, megabytes uint64, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) / 1e6; used >= megabytes {
		t.Errorf("allocated %d MB, want under %d", used, megabytes)
	}
}
