package costs

// A Window multiplies a model's cost during some local hours of each day.
type Window struct {
	Hours  [2]float64 `json:"hours" required:"true" min:"0" max:"24" doc:"Start and end hour. The end is left out, and [22, 2] runs past midnight."`
	Factor float64    `json:"factor" required:"true" above:"0" doc:"Multiplies the cost inside the window."`
}

// Covers reports whether the window is in force at hour, which may have a fraction.
func (w Window) Covers(hour float64) bool {
	start, end := w.Hours[0], w.Hours[1]
	if start <= end {
		return start <= hour && hour < end
	}
	return hour >= start || hour < end
}

// A Coefficient turns a list price into the user's own.
type Coefficient struct {
	Base    float64
	Windows []Window
}

// At returns the base times the factor of every window in force at hour.
func (c *Coefficient) At(hour float64) float64 {
	factor := c.Base
	for _, window := range c.Windows {
		if window.Covers(hour) {
			factor *= window.Factor
		}
	}
	return factor
}
