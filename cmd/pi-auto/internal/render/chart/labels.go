package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const longestLabel = 40

// marks draws the dots, then gives each label the nearest free place. A label
// with no free place is left out; the tables name every point.
func (d *drawing) marks(marks []Mark, taken []vg.Rectangle, lines []vg.Point) {
	importance := func(mark Mark) int {
		switch {
		case mark.Strong:
			return 2
		case mark.Label != "":
			return 1
		}
		return 0
	}
	slices.SortStableFunc(marks, func(a, b Mark) int { return importance(a) - importance(b) })
	for _, mark := range marks {
		at, radius := d.at(mark.XY), []vg.Length{2, 3.2, 5.5}[importance(mark)]
		d.dot(mark.Color, at, radius)
		if mark.Label == "" {
			lines = append(lines, at)
		} else {
			reach := vg.Point{X: radius, Y: radius}
			taken = append(taken, vg.Rectangle{Min: at.Sub(reach), Max: at.Add(reach)})
		}
	}
	for _, mark := range slices.Backward(marks) {
		if mark.Label == "" {
			break
		}
		mark.Label = shortened(mark.Label)
		at := d.at(mark.XY)
		if box, anchor, found := d.place(at, mark.Label, taken, lines); found {
			taken = append(taken, box)
			if gap := anchor.Sub(at); math.Hypot(float64(gap.X), float64(gap.Y)) > 9 {
				d.stroke(mark.Color, 0.4, false, at, anchor)
				for step := vg.Length(0.2); step < 1; step += 0.1 {
					lines = append(lines, at.Add(gap.Scale(step)))
				}
			}
			d.label(mark.Color, box, mark.Label)
		}
	}
}

// shortened drops the middle of a long label, since the variants of one model differ at the end.
func shortened(label string) string {
	runes := []rune(label)
	if len(runes) <= longestLabel {
		return label
	}
	return string(runes[:longestLabel/2-1]) + "…" + string(runes[len(runes)-longestLabel/2:])
}

// place tries rings around a dot. It never covers a label or labelled dot, and
// goes a little further out to keep off lines.
func (d *drawing) place(
	at vg.Point, text string, taken []vg.Rectangle, lines []vg.Point,
) (best vg.Rectangle, anchor vg.Point, found bool) {
	const directions, crossingPenalty = 16, 45
	size, least := d.box(vg.Point{}, text).Size(), math.Inf(1)
	for distance := 8.0; distance < min(least, 140); distance += 6 {
		for direction := range directions {
			sin, cos := math.Sincos(2 * math.Pi * float64(direction) / directions)
			tip := at.Add(vg.Point{X: vg.Length(distance * cos), Y: vg.Length(distance * sin)})
			side := func(lean float64) vg.Length { return vg.Length(1-min(max(3*lean, -1), 1)) / 2 }
			box := d.box(tip.Sub(vg.Point{X: size.X * side(cos), Y: size.Y * side(sin)}), text)
			inside := box.Min.X >= d.frame.Min.X && box.Min.Y >= d.frame.Min.Y && box.Max.X <= d.frame.Max.X &&
				box.Max.Y <= d.frame.Max.Y
			if !inside || collides(box, taken) {
				continue
			}
			price := distance
			covered := func(point vg.Point) bool { return overlap(box, vg.Rectangle{Min: point, Max: point}) }
			if slices.ContainsFunc(lines, covered) {
				price += crossingPenalty
			}
			if price < least {
				best, anchor, least, found = box, tip, price, true
			}
		}
	}
	return best, anchor, found
}

const labelPadding = 2

func (d *drawing) box(corner vg.Point, text string) vg.Rectangle {
	return vg.Rectangle{
		Min: corner,
		Max: corner.Add(vg.Point{X: d.face.Width(text) + 2*labelPadding, Y: textSize + labelPadding}),
	}
}

func (d *drawing) label(ink color.RGBA, box vg.Rectangle, text string) {
	d.text(ink, box.Min.Add(vg.Point{X: labelPadding, Y: labelPadding + 1}), text)
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

func collides(box vg.Rectangle, taken []vg.Rectangle) bool {
	return slices.ContainsFunc(taken, func(other vg.Rectangle) bool { return overlap(box, other) })
}
