// Package difficulty says how hard a turn is: by its sizes, or because the user said so.
//
// A History sums up a conversation, and gives three Signals: the context's tokens, the prompt's length and the
// recent tool results. None depends on what the words mean. A Ramp takes each signal to between 0 and 1, and
// Weights add those up to a score. The score's Bucket is the turn's mode, and its Position is how far up that
// bucket it lies: 0.41 is medium, half way from 0.30 to 0.52.
//
// The user can overrule the score. A Pin is a prompt's first word, such as "@high". A Hold is a model, a mode
// or a level that stays fixed until the user ends it.
package difficulty

import "pi-auto/frontier"

// Signals are what the score is made of.
type Signals struct {
	ContextTokens int `json:"contextTokens"`
	PromptLength  int `json:"promptLength"`
	ToolResults   int `json:"toolResults"`
}

// Weights say how much each signal can add to the score.
type Weights struct {
	ContextTokens float64 `json:"contextTokens" min:"0" doc:"Added in full at 120,000 tokens of context, from 8,000."`
	LastUserLen   float64 `json:"lastUserLen" min:"0" doc:"Added in full at a prompt of 1,200 characters, from 120."`
	ToolDensity   float64 `json:"toolDensity" min:"0" doc:"Added in full at 8 tool results among the last 12 messages."`
}

// ShortPrompt is the length under which a prompt adds nothing to the score
// and may be a mere "go ahead".
const ShortPrompt = 120

// A Ramp takes a signal from 0 at From to 1 at To.
type Ramp struct{ From, To int }

// The ramps of the three signals.
var (
	ContextRamp = Ramp{8_000, 120_000}
	PromptRamp  = Ramp{ShortPrompt, 1_200}
	ToolRamp    = Ramp{0, 8}
)

// At returns how far up the ramp value is.
func (r Ramp) At(value int) float64 {
	return float64(min(max(value, r.From), r.To)-r.From) / float64(r.To-r.From)
}

// Score returns the difficulty, from 0 to 1.
func (w Weights) Score(s Signals) float64 {
	// The conversions stop a fused multiply-add, so every processor gets the same score.
	return min(1, float64(ContextRamp.At(s.ContextTokens)*w.ContextTokens)+
		float64(PromptRamp.At(s.PromptLength)*w.LastUserLen)+
		float64(ToolRamp.At(s.ToolResults)*w.ToolDensity))
}

// Cutoffs holds the score at which each mode's bucket starts, and the end of the last.
var Cutoffs = [...]float64{0, 0.30, 0.52, 0.74, 1}

// Bucket returns the score's mode.
func Bucket(score float64) frontier.Mode {
	return (*frontier.Bands)(Cutoffs[:len(frontier.Modes)]).Mode(score)
}

// Position returns where score lies in the mode's bucket, from 0 to 1.
func Position(mode frontier.Mode, score float64) float64 {
	return min(max((score-Cutoffs[mode])/(Cutoffs[mode+1]-Cutoffs[mode]), 0), 1)
}

// Middle returns the score in the middle of the mode's bucket.
func Middle(mode frontier.Mode) float64 { return (Cutoffs[mode] + Cutoffs[mode+1]) / 2 }
