package main

import (
	"encoding/json"
	"testing"

	"pi-auto/internal/testkit"
)

// A golden file shows only that a figure has not changed. These tests show that it is right: they work it out
// from the inputs, by the method in docs/replay.md, and -update cannot touch them.

type report struct {
	Recorded struct{ Cost, Other, Repriced float64 }
	Policies []struct {
		Name                   string
		Cost, Quality, Overpay float64
	}
	Verdict string
}

// evaluate returns what eval prints, as JSON and as text.
func (s *sandbox) evaluate(input string) (r report, text string) {
	testkit.Check(s.t, json.Unmarshal([]byte(s.succeed("eval", input, "--json")), &r))
	return r, s.succeed("eval", input)
}

func (r report) requirePolicy(t *testing.T, name string, cost, quality, overpay float64) {
	t.Helper()
	for _, policy := range r.Policies {
		if policy.Name == name {
			testkit.Near(t, cost, policy.Cost)
			testkit.Near(t, quality, policy.Quality)
			testkit.Near(t, overpay, policy.Overpay)
			return
		}
	}
	t.Errorf("no policy is named %s in %v", name, r.Policies)
}

func TestAReplayByHand(t *testing.T) {
	const (
		// A turn's first request writes 10,000 tokens to the cache, and the others read them. Each has 1,100 out.
		// For a million tokens written, read and out, acme/mid takes $1.25, $0.10 and $4; orbit/top $12.50, $1 and $50.
		midFirst, midLater = 0.0125 + 0.0044, 0.001 + 0.0044
		topFirst, topLater = 0.125 + 0.055, 0.01 + 0.055

		// There are two easy turns of 7 requests, and two hard ones of 35.
		midEasyCost = 2 * (midFirst + 6*midLater)  // 0.0986
		midHardCost = 2 * (midFirst + 34*midLater) // 0.401
		topEasyCost = 2 * (topFirst + 6*topLater)  // 1.14
		topHardCost = 2 * (topFirst + 34*topLater) // 4.78

		// A request's quality is 100 / (1 + (1-r)/r * requests/35), where r is 0.5 for mid and 0.9 for top.
		midEasy = 100 / (1 + (1-0.5)/0.5*7/35)  // 83.3
		midHard = 100 / (1 + (1-0.5)/0.5*35/35) // 50
		topEasy = 100 / (1 + (1-0.9)/0.9*7/35)  // 97.8
		topHard = 100 / (1 + (1-0.9)/0.9*35/35) // 90

		midCost, midQuality = midEasyCost + midHardCost, (7*midEasy + 35*midHard) / 42 // 0.4996 at 55.6
		topCost, topQuality = topEasyCost + topHardCost, (7*topEasy + 35*topHard) / 42 // 5.92 at 91.3
		// A mix of the two lies on the line between them.
		dollarsPerPoint = (topCost - midCost) / (topQuality - midQuality) // 0.152
	)
	s := newSandbox(t, "by-length.json")

	// The hard turns have the long prompts, so they get the strong model.
	r, text := s.evaluate(s.writeSessions(short, long))
	testkit.Near(t, 2*42*0.10, r.Recorded.Cost)
	testkit.Near(t, 2*0.25, r.Recorded.Other)
	testkit.Near(t, topCost, r.Recorded.Repriced)
	r.requirePolicy(t, "as-recorded", topCost, topQuality, 1)
	r.requirePolicy(t, "fixed:acme/mid:medium", midCost, midQuality, 1)
	r.requirePolicy(t, "fixed:orbit/top:medium", topCost, topQuality, 1)
	cost, quality := midEasyCost+topHardCost, (7*midEasy+35*topHard)/42 // 4.879 at 88.9
	mix := midCost + (quality-midQuality)*dollarsPerPoint               // 5.554
	r.requirePolicy(t, "router", cost, quality, cost/mix)               // 0.878
	testkit.Equal(t, "pays", r.Verdict)
	testkit.Mentions(t, text,
		"You paid $8.40 for 84 requests in 4 turns of 2 sessions, and $0.50 for compaction",
		"would have cost an estimated $4.88, at an estimated quality of 88.9.",
		"Routing pays: it costs 12% less")

	// Now the easy turns have them, and the strong model is wasted.
	r, text = s.evaluate(s.writeSessions(long, short))
	cost, quality = topEasyCost+midHardCost, (7*topEasy+35*midHard)/42 // 1.541 at 58.0
	mix = midCost + (quality-midQuality)*dollarsPerPoint               // 0.866
	r.requirePolicy(t, "router", cost, quality, cost/mix)              // 1.780
	testkit.Equal(t, "does-not-pay", r.Verdict)
	testkit.Mentions(t, text,
		"would have cost an estimated $1.54, at an estimated quality of 58.0.",
		"Routing does not pay here: it costs 78% more")
}

func TestMeasuredOutcomesByHand(t *testing.T) {
	const (
		weakRate, strongRate = 100.0 * 11 / 20, 100.0 * (12 + 6) / 20 // 55% for $1, and 90% for $12
		dollarsPerPoint      = (12 - 1) / (strongRate - weakRate)     // 0.314
	)
	overpay := func(cost, rate float64) float64 { return cost / (1 + (rate-weakRate)*dollarsPerPoint) }
	s := newSandbox(t, "by-length.json")

	// The weak model resolves 11 of its 12 easy tasks, and the strong one 6 of its 8 hard ones.
	r, text := s.evaluate("--outcomes=" + s.writeOutcomes(short, long))
	r.requirePolicy(t, "fixed:weak:low", 1, weakRate, 1)
	r.requirePolicy(t, "fixed:strong:high", 12, strongRate, 1)
	cost, rate := (12*1+8*12)/20.0, 100*(11+6)/20.0
	r.requirePolicy(t, "router", cost, rate, overpay(cost, rate)) // 5.40 / 10.43 = 0.518
	testkit.Equal(t, "pays", r.Verdict)
	testkit.Mentions(t, text, "On 20 tasks, the router resolves 85.0% at $5.40", "Routing pays: it costs 48% less")

	// The strong model resolves its 12 easy tasks, and the weak one none of its 8 hard ones.
	r, text = s.evaluate("--outcomes=" + s.writeOutcomes(long, short))
	cost, rate = (12*12+8*1)/20.0, 100*(12+0)/20.0
	r.requirePolicy(t, "router", cost, rate, overpay(cost, rate)) // 7.60 / 2.57 = 2.96
	testkit.Equal(t, "does-not-pay", r.Verdict)
	testkit.Mentions(t, text, "resolves 60.0% at $7.60", "Routing does not pay here: it costs 196% more")
}
