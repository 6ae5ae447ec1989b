package main

import (
	"encoding/json"
	"strings"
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
	Cautious struct{ Quality, Overpay float64 }
	Used     struct {
		Unscored, Compared     int
		Quality, RouterQuality float64
	}
	Verdict string
}

// evaluate returns what eval prints, as JSON and as text on one line.
func (s *sandbox) evaluate(input string) (r report, text string) {
	testkit.Check(s.t, json.Unmarshal([]byte(s.succeed("eval", input, "--json")), &r))
	return r, strings.Join(strings.Fields(s.succeed("eval", input)), " ")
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

		// There are six easy turns of 7 requests, and six hard ones of 35.
		midEasyCost = 6 * (midFirst + 6*midLater)  // 0.2958
		midHardCost = 6 * (midFirst + 34*midLater) // 1.203
		topEasyCost = 6 * (topFirst + 6*topLater)  // 3.42
		topHardCost = 6 * (topFirst + 34*topLater) // 14.34

		// A request's quality is 100 / (1 + (1-r)/r * requests/35), where r is 0.5 for mid and 0.9 for top.
		midEasy = 100 / (1 + (1-0.5)/0.5*7/35)  // 83.3
		midHard = 100 / (1 + (1-0.5)/0.5*35/35) // 50
		topEasy = 100 / (1 + (1-0.9)/0.9*7/35)  // 97.8
		topHard = 100 / (1 + (1-0.9)/0.9*35/35) // 90

		midCost, midQuality = midEasyCost + midHardCost, (7*midEasy + 35*midHard) / 42 // 1.499 at 55.6
		topCost, topQuality = topEasyCost + topHardCost, (7*topEasy + 35*topHard) / 42 // 17.76 at 91.3
		// A mix of the two lies on the line between them.
		dollarsPerPoint = (topCost - midCost) / (topQuality - midQuality) // 0.455
	)
	s := newSandbox(t, "by-length.json")

	// The hard turns have the long prompts, so they get the strong model.
	r, text := s.evaluate(s.writeSessions(short, long))
	testkit.Near(t, 6*42*0.10, r.Recorded.Cost)
	testkit.Near(t, 6*0.25, r.Recorded.Other)
	testkit.Near(t, topCost, r.Recorded.Repriced)
	r.requirePolicy(t, "as-recorded", topCost, topQuality, 1)
	r.requirePolicy(t, "fixed:acme/mid:medium", midCost, midQuality, 1)
	r.requirePolicy(t, "fixed:orbit/top:medium", topCost, topQuality, 1)
	cost, quality := midEasyCost+topHardCost, (7*midEasy+35*topHard)/42 // 14.636 at 88.9
	mix := midCost + (quality-midQuality)*dollarsPerPoint               // 16.662
	r.requirePolicy(t, "router", cost, quality, cost/mix)               // 0.878
	testkit.Equal(t, "pays", r.Verdict)
	testkit.Mentions(t, text,
		"You paid $25.20 for 252 requests in 12 turns of 6 sessions.", "which are not compared, added $1.50.",
		"An estimated $14.64: 18% less than the models you used.", "where your models come to $17.76.",
		"An estimated quality of 88.9 out of 100: lower than your models' 91.3.",
		"Use pi-auto if saving $3.12 is worth 2.4 points",
		"Routing pays: it costs 12% less")

	// Now the easy turns have them, and the strong model is wasted.
	r, text = s.evaluate(s.writeSessions(long, short))
	cost, quality = topEasyCost+midHardCost, (7*topEasy+35*midHard)/42 // 4.623 at 58.0
	mix = midCost + (quality-midQuality)*dollarsPerPoint               // 2.597
	r.requirePolicy(t, "router", cost, quality, cost/mix)              // 1.780
	testkit.Equal(t, "does-not-pay", r.Verdict)
	testkit.Mentions(t, text,
		"An estimated $4.62: 74% less than the models you used.", "An estimated quality of 58.0 out of 100",
		"Routing does not pay here: it costs 78% more")
}

func TestMovingUpAndCappingTheContextByHand(t *testing.T) {
	// orbit/top, at 90, makes 26 requests of each turn's 35. acme/mid, at 50, makes the first 3 and the 6 largest.
	const share = 26.0 / 35
	const usual, cautious = 50 + 0.75*share*(90-50), 50 + 0.5*share*(90-50) // 72.3 and 64.9
	const flattery = "takes a large context to be no harder than a small one, which flatters this config"
	s := newSandbox(t, "by-context.json")

	// The large contexts save enough to pay under the usual estimate alone.
	r, text := s.evaluate(s.writeSwellingSessions(100_000))
	testkit.Near(t, usual, r.Used.RouterQuality)
	testkit.Near(t, cautious, r.Cautious.Quality)
	testkit.Equal(t, true, r.Policies[1].Overpay < 0.95 && r.Cautious.Overpay > 1.1)
	testkit.Equal(t, false, r.Verdict == "pays" || strings.Contains(strings.ToLower(text), "routing pays"))
	testkit.Mentions(t, text, flattery, "Routing is not shown to pay", "puts pi-auto 7.4 points lower",
		"By it the quality is 64.9", "The gain does not hold under the cautious estimate")

	// Larger still, they save enough under both.
	r, text = s.evaluate(s.writeSwellingSessions(180_000))
	testkit.Equal(t, true, r.Cautious.Overpay < 1)
	testkit.Equal(t, "pays", r.Verdict)
	testkit.Mentions(t, text, flattery, "Routing pays", "By it the quality is 64.9")
}

func TestOneSessionByHand(t *testing.T) {
	s := newSandbox(t, "by-length.json")
	r, text := s.evaluate(s.writeSessions(long, short) + "/a.jsonl")
	testkit.Equal(t, "unproven", r.Verdict)
	testkit.Mentions(t, text, "Routing costs 78% more than", "Too few sessions")
}

func TestARouterThatIsOneModelByHand(t *testing.T) {
	s := newSandbox(t, "by-length.json")
	_, text := s.evaluate(s.writeSessions(long, long))
	testkit.Mentions(t, text,
		"An estimated $17.76: about the same as the models you used.",
		"Nothing: pi-auto would change neither the cost nor the quality",
		"about the same as always using orbit/top:medium, which gets 100% of its requests")
}

func TestARecordedModelWithNoScoreByHand(t *testing.T) {
	s := newSandbox(t, "by-length.json")
	folder := s.writeSessions(short, short)
	// The easy turn of each session, its first 7 requests of 42, goes to a model that has no score.
	for _, name := range sixSessions {
		file := folder + "/" + name + ".jsonl"
		s.write(file, strings.Replace(s.read(file), `"model":"top"`, `"model":"mystery"`, 7))
	}
	r, text := s.evaluate(folder)
	testkit.Equal(t, [2]int{6 * 7, 6 * 35}, [2]int{r.Used.Unscored, r.Used.Compared})
	// On a hard turn, an estimate is the benchmark's score.
	testkit.Near(t, 90, r.Used.Quality)
	testkit.Near(t, 50, r.Used.RouterQuality)
	testkit.Mentions(t, text,
		"An estimated quality of 50.0 out of 100: lower than your models' 90.0.",
		"17% of your requests used a model with no benchmark score",
		"Both figures are for the 83% with scores. On all requests pi-auto gets 55.6.")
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
	testkit.Mentions(t, text, "resolves 60.0% at $7.60", "Routing does not pay here: it costs 3.0 times as much")
}
