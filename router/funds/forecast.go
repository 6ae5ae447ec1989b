package funds

import "time"

// A rate is taken over at least this share of a window. Work comes in bursts, and the first would seem to
// spend any window.
const shortestSample = 0.1

// runsOut returns when the rest is gone if use keeps to its average since start, if that comes before end.
func runsOut(used float64, start, end, now time.Time) (at time.Time, early bool) {
	if used <= 0 || used >= 1 {
		return time.Time{}, false
	}
	elapsed := max(float64(now.Sub(start)), shortestSample*float64(end.Sub(start)))
	lasts := elapsed * (1 - used) / used
	if lasts >= float64(end.Sub(now)-time.Second) {
		return time.Time{}, false
	}
	return now.Add(time.Duration(lasts).Round(time.Second)), true
}

// RunsOut returns when a window with room will be spent at its pace so far, if that is before its reset.
// One of unknown length has no forecast.
func (w *Window) RunsOut(now time.Time) (at time.Time, early bool) {
	if w.Length == 0 {
		return time.Time{}, false
	}
	return runsOut(w.Used, w.ResetsAt.Add(-w.Length), w.ResetsAt, now)
}

// RunsOut is Window.RunsOut for a budget. A session has no end, and so no forecast.
func (b *Budget) RunsOut(now time.Time) (at time.Time, early bool) {
	if b.Period == Session {
		return time.Time{}, false
	}
	start, end := b.Period.Bounds(now)
	return runsOut(b.Used(), start, end, now)
}
