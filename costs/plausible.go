package costs

// No real price, bill or measurement is outside these bounds. Inside them, sums and ratios stay finite.
const (
	Smallest = 1e-9
	Largest  = 1e9
)

// Plausible reports whether an amount is above zero and could be real.
func Plausible(amount float64) bool { return amount >= Smallest && amount <= Largest }

// OrUnknown returns an amount that is plausible, and for any other zero, which stands for unknown.
func OrUnknown(amount float64) float64 {
	if Plausible(amount) {
		return amount
	}
	return 0
}
