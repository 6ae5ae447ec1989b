// Package render turns results into terminal text, JSON values and HTML.
package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/clipperhouse/displaywidth"
	"github.com/dustin/go-humanize/english"

	"pi-auto/internal/figure"
)

// Clean escapes the characters that a terminal would act on rather than show.
func Clean(text string) string {
	unsafe := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var clean strings.Builder
	for _, r := range text {
		if unsafe(r) {
			clean.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

// A Page is paragraphs and tables, which can be shown as text or as HTML.
type Page struct{ Blocks []Block }

// A Block is one of a heading, some lines and a table.
type Block struct {
	Heading string
	Lines   []string
	Table   *Table
	// prose is wrapped to fit a terminal. Other lines stay whole, for scripts and for copying.
	prose bool
}

// A Table has a header and rows. A column whose name starts with ">" is aligned to the right.
type Table struct {
	Header []string
	Rows   [][]string
}

// Name returns a column's name.
func (t *Table) Name(column int) string { return strings.TrimPrefix(t.Header[column], ">") }

// Numeric reports whether a column is aligned to the right.
func (t *Table) Numeric(column int) bool { return strings.HasPrefix(t.Header[column], ">") }

// Row adds a row.
func (t *Table) Row(cells ...string) { t.Rows = append(t.Rows, cells) }

// Line adds a line to the current paragraph.
func (p *Page) Line(format string, args ...any) {
	if n := len(p.Blocks); n == 0 || p.Blocks[n-1].Table != nil {
		p.Section("")
	}
	block := &p.Blocks[len(p.Blocks)-1]
	block.Lines = append(block.Lines, fmt.Sprintf(format, args...))
}

// Section starts a new paragraph, under a heading if one is given.
func (p *Page) Section(heading string) { p.Blocks = append(p.Blocks, Block{Heading: heading}) }

// Prose is Section for sentences, which a terminal shows wrapped.
func (p *Page) Prose(heading string) {
	p.Blocks = append(p.Blocks, Block{Heading: heading, prose: true})
}

// Table adds a table and returns it, to be filled.
func (p *Page) Table(heading string, header ...string) *Table {
	table := &Table{Header: header}
	p.Blocks = append(p.Blocks, Block{Heading: heading, Table: table})
	return table
}

// String returns the page as terminal text.
func (p *Page) String() string {
	var out strings.Builder
	for i, block := range p.Blocks {
		if i > 0 {
			out.WriteByte('\n')
		}
		if block.Heading != "" {
			out.WriteString(Clean(block.Heading) + "\n")
		}
		for _, line := range block.Lines {
			if line = Clean(line); block.prose {
				line = wrap(line, block.Heading != "")
			}
			out.WriteString(line + "\n")
		}
		if block.Table != nil {
			block.Table.writeTo(&out)
		}
	}
	return out.String()
}

// columnWidth is the room that a column's widest cell takes in a terminal. A row may end early.
func (t *Table) columnWidth(column int) int {
	width := displaywidth.String(Clean(t.Name(column)))
	for _, row := range t.Rows {
		if column < len(row) {
			width = max(width, displaywidth.String(Clean(row[column])))
		}
	}
	return width
}

func (t *Table) writeTo(out *strings.Builder) {
	rows, widths := append([][]string{nil}, t.Rows...), make([]int, len(t.Header))
	for column := range t.Header {
		rows[0] = append(rows[0], t.Name(column))
		widths[column] = t.columnWidth(column)
	}
	for _, row := range rows {
		var line strings.Builder
		for column, cell := range row {
			cell = Clean(cell)
			padding := strings.Repeat(" ", widths[column]-displaywidth.String(cell))
			if t.Numeric(column) {
				cell, padding = padding+cell, ""
			}
			line.WriteString(" " + cell + padding + " ")
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
}

const unknown = "unknown"

func number(value figure.Figure, format string) string {
	if !value.Known() {
		return unknown
	}
	return fmt.Sprintf(format, float64(value))
}

// dollars shows cents, and more digits for less than a few of them.
func dollars(value figure.Figure) string {
	if size := math.Abs(float64(value)); size > 0 && size < 0.1 {
		return number(value, "$%.4f")
	}
	return number(value, "$%.2f")
}

func score(value float64) string { return number(figure.Figure(value), "%.1f") }

func count(n int, noun string) string { return english.Plural(n, noun, noun+"s") }

func listOr(items []string, empty string) string {
	if len(items) == 0 {
		return empty
	}
	return strings.Join(items, ", ")
}
