package testkit

import (
	"math"
	"regexp"
	"strconv"
)

// A number with fewer decimals was rounded by whatever printed it, and its form is part of the output.
var longFloat = regexp.MustCompile(`-?\d+\.\d{9,}(e[-+]?\d+)?`)

// RoundFloats cuts the long numbers in text to 9 significant digits. Some CPUs fuse a multiplication with an
// addition, so the last digits of a sum differ between machines.
func RoundFloats(text string) string {
	return longFloat.ReplaceAllStringFunc(text, func(number string) string {
		value, _ := strconv.ParseFloat(number, 64) // the pattern admits only numbers
		if math.Abs(value) < 1e-12 {
			return "0" // what is left of a difference between equal sums
		}
		// Sums of prices often end in an exact 5, where noise would pick the direction. The first step removes it.
		return strconv.FormatFloat(toDigits(toDigits(value, 12), 9), 'f', -1, 64)
	})
}

func toDigits(value float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64)
	return rounded
}
