// Package frontier finds the points that no other beats on both cost and quality, and picks among them.
//
// A Point here is only a quality and a cost; the caller knows which model it stands for. Of returns the
// frontier, cheapest first, so each point on it is better than the one before. Bands divide quality into four
// Modes, from low to ultra.
//
// There are two ways to pick. BestValue puts a price on quality, its worth, and takes the point that leaves
// the most over its cost. Pick stays inside the mode of an Aim. It takes the cheapest point that reaches the
// aim's floor, or a stronger one if the Premium, the extra cost for each extra point of quality, is within the
// aim's willingness.
//
// A benchmark's score is for a whole task, and most turns are easier than that. Estimate converts it.
package frontier

import (
	"math"

	"pi-auto/internal/enum"
)

// A Mode is a band of benchmark quality. Cost never decides it.
type Mode uint8

// The modes, weakest first.
const (
	Low Mode = iota
	Medium
	High
	Ultra
)

// Modes lists the modes, weakest first.
var Modes = [...]Mode{Low, Medium, High, Ultra}

var modeNames = []string{"low", "medium", "high", "ultra"}

func (m Mode) String() string { return modeNames[m] }

// Names lists the modes' names.
func (Mode) Names() []string { return modeNames }

// MarshalText returns the mode's name.
func (m Mode) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads a mode's name.
func (m *Mode) UnmarshalText(text []byte) error { return enum.Parse(m, "mode", modeNames, text) }

// Bands holds the quality at which each mode starts. Low starts at 0.
type Bands [len(Modes)]float64

// Mode returns the mode that quality falls in.
func (b *Bands) Mode(quality float64) Mode {
	mode := Ultra
	for mode > Low && quality < b[mode] {
		mode--
	}
	return mode
}

// Floor returns the quality at position, from 0 to 1, in the mode's band.
// Ultra has no end, so its floor is always its start.
func (b *Bands) Floor(mode Mode, position float64) float64 {
	if mode == Ultra {
		return b[Ultra]
	}
	return b[mode] + position*(b[mode+1]-b[mode])
}

// Clamp returns the quality nearest to the given one that falls in mode.
func (b *Bands) Clamp(mode Mode, quality float64) float64 {
	if mode < Ultra && quality >= b[mode+1] {
		return math.Floor(b[mode+1]*100-0.5) / 100
	}
	return max(quality, b[mode])
}

// Typical stands in for the quality of a model of which only the mode is
// known: the middle of the band, taking the two open-ended bands to be as wide
// as their neighbours.
func (b *Bands) Typical(mode Mode) float64 {
	switch mode {
	case Low:
		return b[Medium] - (b[High]-b[Medium])/2
	case Ultra:
		return b[Ultra] + (b[Ultra]-b[High])/2
	}
	return b.Floor(mode, 0.5)
}
