// Package model describes a model as every agent's pool is turned into: who serves it, what it costs, how
// much it can read and how hard it can think.
//
// A model's key is "provider/id". A Level is an effort of thinking, from off to max, and a model runs only
// some of them. A pool is the models that a user can reach. The JSON form is that of Pi's model objects.
package model

import (
	"strings"

	"pi-auto/internal/enum"
)

// A Level is how hard a model thinks. The zero value means that none is named.
type Level uint8

// The levels, lowest first.
const (
	NoLevel Level = iota
	Off
	Minimal
	Low
	Medium
	High
	XHigh
	Max
)

var levelNames = []string{"", "off", "minimal", "low", "medium", "high", "xhigh", "max"}

func (l Level) String() string { return levelNames[l] }

// Names lists the levels' names.
func (Level) Names() []string { return enum.Choices(levelNames) }

// MarshalText returns the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a level's name.
func (l *Level) UnmarshalText(text []byte) error {
	return enum.Parse(l, "thinking level", levelNames, text)
}

// LevelNamed returns the level of exactly that name, else NoLevel.
func LevelNamed(name string) Level {
	for level := Off; level <= Max; level++ {
		if name == levelNames[level] {
			return level
		}
	}
	return NoLevel
}

// CutLevel splits "provider/id:level". Without a level it returns all of ref.
func CutLevel(ref string) (string, Level) {
	colon := strings.LastIndexByte(ref, ':')
	if level := LevelNamed(strings.ToLower(ref[colon+1:])); colon >= 0 && level != NoLevel {
		return ref[:colon], level
	}
	return ref, NoLevel
}

// Levels is the set of levels that a model can run.
type Levels uint8

// Has reports whether level is in the set.
func (s Levels) Has(level Level) bool { return s&(1<<level) != 0 }

// Clamp returns the level that Pi runs when asked for level: the nearest one
// above, else the nearest below. NoLevel asks for Pi's default, medium.
func (s Levels) Clamp(level Level) Level {
	if level == NoLevel {
		level = Medium
	}
	for up := level; up <= Max; up++ {
		if s.Has(up) {
			return up
		}
	}
	for down := level; down > Off; down-- {
		if s.Has(down) {
			return down
		}
	}
	return Off
}

// AtMost returns the highest level in the set up to level, else the lowest there is.
func (s Levels) AtMost(level Level) Level {
	for ; level > Off; level-- {
		if s.Has(level) {
			return level
		}
	}
	return s.Clamp(Off)
}

// List returns the levels in the set, lowest first.
func (s Levels) List() []Level {
	var levels []Level
	for level := Off; level <= Max; level++ {
		if s.Has(level) {
			levels = append(levels, level)
		}
	}
	return levels
}
