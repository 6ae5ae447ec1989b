// Package chart draws a cost-quality plot as SVG, with labels that do not collide.
//
// It takes only geometry and font metrics from gonum/plot. That library's canvases link a typesetter and a dozen
// fonts, whose start every command would pay for.
package chart

import (
	"image/color"
	"maps"
	"math"
	"slices"
	"strconv"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// The palette.
var (
	Red   = color.RGBA{0xcf, 0x22, 0x2e, 0xff}
	Green = color.RGBA{0x1a, 0x7f, 0x37, 0xff}
	Blue  = color.RGBA{0x09, 0x69, 0xda, 0xff}
	Grey  = color.RGBA{0x42, 0x4a, 0x53, 0xff}
	Pale  = color.RGBA{0xaf, 0xb8, 0xc1, 0xff}

	gridColor  = color.RGBA{0xe6, 0xea, 0xef, 0xff}
	shadeColor = color.RGBA{0xea, 0xf8, 0xee, 0xff}
)

// XY is a cost and a quality.
type XY struct{ X, Y float64 }

// A Mark is a dot, with a label if it has one.
type Mark struct {
	XY
	Label  string
	Color  color.RGBA
	Strong bool
}

// A Line joins places by what mixing them gives, which is a curve on a log axis.
type Line struct {
	Name               string
	Path               []XY
	Color              color.RGBA
	Dashed, ShadeAbove bool
}

// A Chart has a logarithmic X axis. Places that are not finite are left out.
type Chart struct {
	XName, YName string
	Marks        []Mark
	Lines        []Line
	// Rules are named horizontal lines.
	Rules map[string]float64
}

// A Size is that of a drawing, in points.
type Size struct{ width, height vg.Length }

// The sizes, for a desktop and for a phone.
var (
	Wide   = Size{720, 400}
	Narrow = Size{320, 340}
)

const textSize, legendRow = 10, 13

// frame leaves room for the axes, and above it for a legend.
func (s Size) frame(legendRows int) vg.Rectangle {
	top := s.height - 9 - legendRow*vg.Length(legendRows)
	return vg.Rectangle{Min: vg.Point{X: 44, Y: 36}, Max: vg.Point{X: s.width - 8, Y: top}}
}

type drawing struct {
	*canvas
	face font.Face
	axes
}

// SVG returns an <svg> element.
func (c *Chart) SVG(size Size) (string, error) {
	typeface, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		return "", err
	}
	marks := slices.DeleteFunc(slices.Clone(c.Marks), func(mark Mark) bool { return !mark.finite() })
	d := &drawing{
		&canvas{size: size},
		font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: textSize}, Face: typeface},
		axesFor(marks, size.frame(len(c.Lines))),
	}

	paths := make([][]vg.Point, len(c.Lines))
	for i, line := range c.Lines {
		if paths[i] = d.curve(line.Path); line.ShadeAbove && len(paths[i]) > 0 {
			d.shadeAbove(paths[i])
		}
	}
	d.grid(c.XName, c.YName)
	taken := d.rules(c.Rules)
	for i, line := range c.Lines {
		d.stroke(line.Color, 1.2, line.Dashed, paths[i]...)
		legend := vg.Point{X: d.frame.Min.X, Y: d.frame.Max.Y + 8 + legendRow*vg.Length(i)}
		d.stroke(line.Color, 1.2, line.Dashed, legend.Add(vg.Point{Y: 3}), legend.Add(vg.Point{X: 22, Y: 3}))
		d.text(line.Color, legend.Add(vg.Point{X: 26}), line.Name)
	}
	d.marks(marks, taken, slices.Concat(paths...))
	return d.String(), nil
}

func (p XY) finite() bool { return !math.IsNaN(p.X+p.Y) && !math.IsInf(p.X+p.Y, 0) }

func (d *drawing) curve(path []XY) (points []vg.Point) {
	const steps = 40
	path = slices.DeleteFunc(slices.Clone(path), func(place XY) bool { return !place.finite() })
	for i, to := range path {
		from := path[max(i-1, 0)]
		for step := 1.0; step <= steps; step++ {
			points = append(points, d.at(XY{from.X + (to.X-from.X)*step/steps, from.Y + (to.Y-from.Y)*step/steps}))
		}
	}
	return points
}

func (d *drawing) shadeAbove(line []vg.Point) {
	first, last := line[0], line[len(line)-1]
	rightEdge, bottomEdge := vg.Point{X: d.frame.Max.X, Y: last.Y}, vg.Point{X: first.X, Y: d.frame.Min.Y}
	topLeft := vg.Point{X: d.frame.Min.X, Y: d.frame.Max.Y}
	around := []vg.Point{rightEdge, d.frame.Max, topLeft, d.frame.Min, bottomEdge}
	d.fill(shadeColor, slices.Concat(line, around))
}

func (d *drawing) grid(xName, yName string) {
	name := func(value float64) string { return strconv.FormatFloat(value, 'g', 6, 64) }
	var free vg.Length
	for _, value := range d.xTicks() {
		x, half := d.at(XY{X: value}).X, d.face.Width(name(value))/2
		d.stroke(gridColor, 0.5, false, vg.Point{X: x, Y: d.frame.Min.Y}, vg.Point{X: x, Y: d.frame.Max.Y})
		// A number is left out where it would touch the one before, or run off the canvas.
		if x-half >= free && x+half <= d.size.width {
			d.text(Grey, vg.Point{X: x - half, Y: d.frame.Min.Y - 13}, name(value))
			free = x + half + textSize/2
		}
	}
	for _, value := range d.yTicks() {
		y := d.at(XY{Y: value}).Y
		d.stroke(gridColor, 0.5, false, vg.Point{X: d.frame.Min.X, Y: y}, vg.Point{X: d.frame.Max.X, Y: y})
		d.text(Grey, vg.Point{X: d.frame.Min.X - 5 - d.face.Width(name(value)), Y: y - 3}, name(value))
	}
	d.text(Grey, vg.Point{X: (d.frame.Min.X + d.frame.Max.X - d.face.Width(xName)) / 2, Y: 5}, xName)
	d.textUpwards(Grey, vg.Point{X: 12, Y: (d.frame.Min.Y + d.frame.Max.Y - d.face.Width(yName)) / 2}, yName)
}

// rules draws those that are in range, and returns the boxes of their names.
func (d *drawing) rules(rules map[string]float64) (taken []vg.Rectangle) {
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		y := d.at(XY{Y: rules[name]}).Y
		box := d.box(vg.Point{X: d.frame.Min.X + 3, Y: y + 1}, name)
		if y > d.frame.Min.Y && box.Max.Y < d.frame.Max.Y {
			d.stroke(Pale, 0.8, true, vg.Point{X: d.frame.Min.X, Y: y}, vg.Point{X: d.frame.Max.X, Y: y})
			if !collides(box, taken) {
				d.label(Grey, box, name)
				taken = append(taken, box)
			}
		}
	}
	return taken
}
