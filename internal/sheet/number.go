package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Number is a cell that holds a number of 0 or more, or nothing.
type Number struct {
	Value float64
	Given bool
	// Percent is set when the cell had a percent sign; Value is as written.
	Percent bool
}

// Between these bounds sums and ratios stay finite. Anything smaller is rounding noise.
const smallest, largest = 1e-9, 1e9

var blanks = []string{"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}

// UnmarshalCSV reads a number, with or without a dollar or percent sign.
// True and false count as 1 and 0.
func (n *Number) UnmarshalCSV(cell string) error {
	text := strings.ToLower(strings.Trim(cell, "$% \u00a0"))
	switch {
	case slices.Contains(blanks, text):
		return nil
	case text == "true":
		text = "1"
	case text == "false":
		text = "0"
	case strings.Contains(text, ",") && strings.LastIndexByte(text, '.') > strings.LastIndexByte(text, ','):
		text = strings.ReplaceAll(text, ",", "")
	case isDecimalComma(text):
		text = strings.Replace(text, ",", ".", 1)
	case strings.Contains(text, ","):
		return fmt.Errorf(
			"the comma in %.40q could mark decimals or thousands; write the number with a decimal point only",
			cell,
		)
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || value < 0 || math.IsNaN(value) {
		return fmt.Errorf("%.40q is not a number of 0 or more", cell)
	}
	if value > largest {
		return fmt.Errorf("%.40q is more than the limit of %g", cell, largest)
	}
	if value < smallest {
		value = 0
	}
	*n = Number{value, true, strings.HasSuffix(cell, "%")}
	return nil
}

// isDecimalComma reports whether text is a number whose comma cannot mark thousands.
func isDecimalComma(text string) bool {
	whole, fraction, ok := commaNumber(text)
	return ok && (len(fraction) != 3 || whole == "0" || len(whole) > 3)
}

func commaNumber(text string) (whole, fraction string, ok bool) {
	whole, fraction, ok = strings.Cut(text, ",")
	return whole, fraction, ok && whole != "" && fraction != "" && strings.Trim(whole+fraction, "0123456789") == ""
}

// useDecimalPoints settles cells such as "1,234" in a file whose other cells
// show that it uses decimal commas.
func useDecimalPoints(records [][]string) {
	if !slices.ContainsFunc(records, func(record []string) bool { return slices.ContainsFunc(record, isDecimalComma) }) {
		return
	}
	for _, record := range records {
		for i, cell := range record {
			if whole, fraction, ok := commaNumber(cell); ok {
				record[i] = whole + "." + fraction
			}
		}
	}
}
