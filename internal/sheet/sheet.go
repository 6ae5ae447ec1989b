// Package sheet reads CSV tables as spreadsheets save them, and writes cells that a spreadsheet will not run.
//
// A Sheet is found by its header: the row that has the required columns, under any title rows. Commas,
// semicolons or tabs may separate its cells. A Number is a cell that may be empty, or have a decimal comma or
// a dollar or percent sign. Errors name the line in the file.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gocarina/gocsv"
)

// These bound memory where a size limit cannot: an empty cell is one byte, and takes dozens once it is read.
const (
	mostColumns = 1_000
	mostRows    = 500_000
	mostCells   = 5_000_000
)

var errTooManyCells = fmt.Errorf("more than the limit of %d cells", mostCells)

// A Sheet is a table with a header.
type Sheet struct {
	name    string
	records [][]string // the header first
	lines   []int
}

// Parse reads the table whose header has every one of the required columns.
// Column names ignore case, and a space in one is an underscore.
func Parse(name string, text []byte, required ...string) (*Sheet, error) {
	h, found := findHeader(text, required)
	if !found {
		return nil, fmt.Errorf("%s: no header row with the columns %s", name, strings.Join(required, ", "))
	}
	if bytes.Count(h.text, []byte(string(h.delimiter))) > mostCells {
		return nil, fmt.Errorf("%s: %w", name, errTooManyCells)
	}
	return readRecords(name, newReader(h.withoutComments(), h.delimiter), h.linesAbove)
}

// Has reports whether the sheet has a column.
func (s *Sheet) Has(column string) bool { return slices.Contains(s.records[0], column) }

// Decode fills rows, a pointer to a slice of structs with csv tags.
func (s *Sheet) Decode(rows any) error {
	err := gocsv.UnmarshalCSV(allRecords(s.records), rows)
	if cell, ok := errors.AsType[*csv.ParseError](err); ok {
		return s.Errorf(cell.Line-2, "%s: %w", s.records[0][cell.Column-1], cell.Err)
	}
	return err
}

// Errorf returns an error that names the line of a decoded row.
func (s *Sheet) Errorf(row int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", s.name, s.lines[row+1], fmt.Errorf(format, args...))
}

// Cell keeps text from being taken for a formula.
func Cell(text string) string {
	if text != "" && strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return "'" + text
	}
	return text
}

func newReader(text []byte, delimiter rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = delimiter, -1
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = delimiter != '\t'
	return reader
}

func readRecords(name string, reader *csv.Reader, above int) (*Sheet, error) {
	sheet := &Sheet{name: name}
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("%s:%d: %w", name, above+broken.StartLine, broken.Err)
		}
		line, _ := reader.FieldPos(0)
		if err := sheet.add(record, above+line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, above+line, err)
		}
	}
	if len(sheet.records) < 2 {
		return nil, fmt.Errorf("%s: no rows under the header", name)
	}
	if reader.Comma != ',' {
		useDecimalPoints(sheet.records[1:])
	}
	return sheet, nil
}

func (s *Sheet) add(record []string, line int) error {
	filled := 0
	for i := range record {
		if record[i] = strings.TrimSpace(record[i]); record[i] != "" {
			filled = i + 1
		}
	}
	switch {
	case filled == 0:
		return nil
	case filled > mostColumns:
		return fmt.Errorf("more than the limit of %d columns", mostColumns)
	case len(s.records) > mostRows:
		return fmt.Errorf("more than the limit of %d rows", mostRows)
	case s.records == nil:
		record = columnNames(record[:filled])
		for i, column := range record {
			if column != "" && slices.Index(record, column) < i {
				return fmt.Errorf("the column %q is there twice", column)
			}
		}
	case filled > len(s.records[0]):
		return fmt.Errorf(
			"%d cells under a header of %d; is there a comma in a cell without quotes?",
			filled,
			len(s.records[0]),
		)
	case strings.EqualFold(record[0], s.records[0][0]) && slices.Equal(columnNames(record[:filled]), s.records[0]):
		return nil // the header again, from joining two files
	case len(s.records)*len(s.records[0]) > mostCells: // short rows are filled up
		return errTooManyCells
	default:
		cells := make([]string, len(s.records[0]))
		copy(cells, record)
		record = cells
	}
	s.records, s.lines = append(s.records, record), append(s.lines, line)
	return nil
}

// allRecords hands gocsv the records that are already read.
type allRecords [][]string

func (r allRecords) ReadAll() ([][]string, error) { return r, nil }

func (allRecords) Read() ([]string, error) { return nil, io.EOF }
