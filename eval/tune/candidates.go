package tune

import (
	"maps"

	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/router"
)

// The number of candidates grows with the square of this.
const mostRungs = 6

var (
	escalateAfter = []int{1, 2, 3, 4, 6, 8, 12, 16, 24}
	// 0 is no cap.
	capAbove = []int{0, 40_000, 60_000, 80_000, 100_000, 125_000, 150_000, 175_000, 200_000, 250_000}
	// Where one signal alone would send a turn to the stronger point.
	thresholds = []difficulty.Signals{
		{PromptLength: 200}, {PromptLength: 350}, {PromptLength: 600}, {PromptLength: 1_100},
		{ContextTokens: 40_000}, {ContextTokens: 100_000}, {ToolResults: 4},
	}
)

// candidates lists the rules to try, simple ones first, as the first wins a
// tie. The list depends on the pool alone: one shaped by the sessions would
// carry what it learnt into the held-out ones.
func candidates(inForce router.Rules, points []*router.Point) []router.Rules {
	plain := inForce
	plain.Weights, plain.FollowUp, plain.Escalation, plain.ContextCap = difficulty.Weights{}, false, nil, nil

	list := []router.Rules{inForce}
	for _, point := range points {
		fixed := plain
		fixed.ModeModels = modesUpTo(point.Mode, point)
		list = append(list, fixed)
	}
	rungs := thinned(points, mostRungs)
	for i, cheap := range rungs {
		for _, strong := range rungs[i+1:] {
			list = append(list, pairRules(plain, cheap, strong)...)
		}
	}
	// A mode that only a pin can reach keeps the user's own entry.
	for i := range list {
		named := map[frontier.Mode]string{}
		maps.Copy(named, inForce.ModeModels)
		maps.Copy(named, list[i].ModeModels)
		list[i].ModeModels = named
	}
	return append(list, frontierRules(plain)...)
}

// modesUpTo names a point for low to top. Higher modes stay as they are, so that a pin still reaches them.
func modesUpTo(top frontier.Mode, point *router.Point) map[frontier.Mode]string {
	models := map[frontier.Mode]string{}
	for _, mode := range frontier.Modes[:top+1] {
		models[mode] = point.Ref()
	}
	return models
}

// thinned drops the points that are nearest in quality to the one before until at most count are left.
func thinned(points []*router.Point, count int) []*router.Point {
	kept := append([]*router.Point{}, points...)
	for len(kept) > count {
		nearest := 1
		for i := 2; i < len(kept)-1; i++ {
			if kept[i].Quality-kept[i-1].Quality < kept[nearest].Quality-kept[nearest-1].Quality {
				nearest = i
			}
		}
		kept = append(kept[:nearest], kept[nearest+1:]...)
	}
	return kept
}

// pairRules start a turn on cheap and move it to strong.
func pairRules(rules router.Rules, cheap, strong *router.Point) (list []router.Rules) {
	upper := max(strong.Mode, frontier.Medium)
	rules.ModeModels = modesUpTo(upper-1, cheap)
	rules.ModeModels[upper] = strong.Ref()
	for _, tokens := range capAbove {
		for _, requests := range escalateAfter {
			ladder := rules
			ladder.Escalation = &router.Escalation{AfterRequests: requests, Mode: upper}
			if tokens > 0 {
				ladder.ContextCap = &router.ContextCap{AboveTokens: tokens, Mode: upper - 1}
			}
			list = append(list, ladder)
			if ladder.FollowUp = true; requests%4 == 0 {
				list = append(list, ladder)
			}
		}
	}

	scored := rules
	scored.ModeModels = modesUpTo(frontier.Ultra, strong)
	maps.Copy(scored.ModeModels, rules.ModeModels)
	for _, threshold := range thresholds {
		scored.Weights = weightsReaching(upper, threshold)
		list = append(list, withTurnRules(scored, upper, 4, 12)...)
	}
	return list
}

// weightsReaching returns the weights under which the one signal that is set just reaches a mode.
func weightsReaching(mode frontier.Mode, signals difficulty.Signals) difficulty.Weights {
	weight := func(ramp difficulty.Ramp, value int) float64 {
		if value == 0 {
			return 0
		}
		return float64(int(100*difficulty.Cutoffs[mode]/ramp.At(value))+1) / 100
	}
	return difficulty.Weights{
		ContextTokens: weight(difficulty.ContextRamp, signals.ContextTokens),
		LastUserLen:   weight(difficulty.PromptRamp, signals.PromptLength),
		ToolDensity:   weight(difficulty.ToolRamp, signals.ToolResults),
	}
}

// frontierRules name no model, and leave the pick to the frontier.
func frontierRules(rules router.Rules) (list []router.Rules) {
	rules.ModeModels = nil
	for _, weights := range []difficulty.Weights{
		{}, {LastUserLen: 0.5}, {LastUserLen: 1}, {LastUserLen: 0.7, ToolDensity: 0.3},
		router.DefaultConfig().Weights,
	} {
		for _, willingness := range []float64{0, 0.03, 0.1, 1} {
			rules.Weights, rules.Willingness = weights, map[frontier.Mode]float64{}
			for _, mode := range frontier.Modes {
				rules.Willingness[mode] = willingness
			}
			list = append(list, withTurnRules(rules, frontier.High, 4, 12)...)
		}
	}
	return list
}

// withTurnRules varies followUp, and escalation to mode after each of the counts or never.
func withTurnRules(rules router.Rules, mode frontier.Mode, counts ...int) (list []router.Rules) {
	for _, rules.FollowUp = range []bool{false, true} {
		rules.Escalation = nil
		list = append(list, rules)
		for _, requests := range counts {
			rules.Escalation = &router.Escalation{AfterRequests: requests, Mode: mode}
			list = append(list, rules)
		}
	}
	return list
}
