package chart

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"
)

// A canvas collects SVG shapes. Its Y axis points up, as a plot's does.
type canvas struct {
	size   Size
	shapes strings.Builder
}

func (c *canvas) String() string {
	const element = `<svg viewBox="0 0 %g %g" font-size="%d" xmlns="http://www.w3.org/2000/svg">` + "\n%s</svg>\n"
	return fmt.Sprintf(element, c.size.width, c.size.height, textSize, &c.shapes)
}

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(&c.shapes, format+"\n", args...) }

func (c *canvas) list(points []vg.Point) string {
	pairs := make([]string, len(points))
	for i, point := range points {
		pairs[i] = fmt.Sprintf("%.1f,%.1f", point.X, c.size.height-point.Y)
	}
	return strings.Join(pairs, " ")
}

func hex(ink color.RGBA) string { return fmt.Sprintf("#%02x%02x%02x", ink.R, ink.G, ink.B) }

func (c *canvas) stroke(ink color.RGBA, thickness vg.Length, dashed bool, points ...vg.Point) {
	dashes := ""
	if dashed {
		dashes = ` stroke-dasharray="4 3"`
	}
	const line = `<polyline points="%s" fill="none" stroke="%s" stroke-width="%g"%s/>`
	c.add(line, c.list(points), hex(ink), thickness, dashes)
}

func (c *canvas) fill(ink color.RGBA, points []vg.Point) {
	c.add(`<polygon points="%s" fill="%s"/>`, c.list(points), hex(ink))
}

func (c *canvas) dot(ink color.RGBA, at vg.Point, radius vg.Length) {
	c.add(`<circle cx="%.1f" cy="%.1f" r="%g" fill="%s"/>`, at.X, c.size.height-at.Y, radius, hex(ink))
}

func (c *canvas) text(ink color.RGBA, at vg.Point, text string) {
	c.add(`<text x="%.1f" y="%.1f" fill="%s">%s</text>`, at.X, c.size.height-at.Y, hex(ink), html.EscapeString(text))
}

// textUpwards starts at a point and reads towards the top.
func (c *canvas) textUpwards(ink color.RGBA, at vg.Point, text string) {
	c.add(`<g transform="rotate(-90 %s)">`, c.list([]vg.Point{at}))
	c.text(ink, at, text)
	c.add(`</g>`)
}
