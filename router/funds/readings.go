package funds

import (
	"slices"
	"time"

	"pi-auto/router/quota"
)

// AddReadings adds what providers have said of their windows. A provider with a reading is a plan, unless the
// settings say that it is not. A running reading replaces what was known of its window.
func (f *Funds) AddReadings(settings *Settings, readings quota.Readings, now time.Time) {
	for i := range readings {
		r := &readings[i]
		if !settings.Plans[r.Provider].IsPlan() {
			continue
		}
		if f.Plan(r.Provider) == nil {
			f.Plans = append(f.Plans, Plan{Provider: r.Provider})
		}
		window := Window{Family: r.Family, Length: r.Length(), Slot: r.Slot}
		if r.RunningAt(now) {
			window.Used, window.ResetsAt = r.Used, r.ResetsAt
		}
		plan := f.Plan(r.Provider)
		switch at := slices.IndexFunc(plan.Windows, func(w Window) bool { return w.Name() == window.Name() }); {
		case at < 0:
			plan.Windows = append(plan.Windows, window)
		case r.RunningAt(now):
			plan.Windows[at] = window
		}
	}
}
