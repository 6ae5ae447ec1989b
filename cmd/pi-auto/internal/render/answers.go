package render

import (
	"fmt"
	"math"

	"pi-auto/eval"
	"pi-auto/eval/stats"
	"pi-auto/internal/figure"
)

const (
	// Costs within this share of each other, and qualities within this many points, are called the same.
	sameCost, sameQuality = 0.03, 0.5
	// Under this share of the requests, a quality says too little about the whole to be compared.
	leastCompared = 0.2
	// Over this share of requests with no price, a cost looks too much lower than it is to be compared.
	mostUnpriced = 0.03
)

// A change is how the router stands to the models that were used.
type change int

const (
	notKnown change = iota
	lower
	same
	higher
)

func changeOf(difference figure.Figure, margin float64) change {
	switch {
	case !difference.Known():
		return notKnown
	case float64(difference) <= -margin:
		return lower
	case float64(difference) >= margin:
		return higher
	}
	return same
}

// usedCost is that of the recorded models under the replay's prices and cache, as the router's is. The bill may
// be on other prices, so the router is never compared with it.
func (r *Replay) usedCost() figure.Figure { return r.Used.Cost }

func (r *Replay) asRecordedCost() figure.Figure {
	recorded, _ := stats.Find(r.Policies, "as-recorded")
	return recorded.Cost
}

// paid is the part of the bill that a policy's cost stands for.
func (r *Replay) paid() string { return dollars(figure.Figure(r.Recorded.Cost + r.Recorded.Refreshes)) }

func (r *Replay) costChange() change {
	if r.shareOf(max(r.Used.Unpriced, r.UnpricedRequests)) > mostUnpriced {
		return notKnown
	}
	return changeOf(r.Router().Cost/r.usedCost()-1, sameCost)
}

func (r *Replay) qualityGain() figure.Figure {
	if r.shareOf(r.Used.Compared) < leastCompared {
		return figure.Unknown
	}
	return r.Used.RouterQuality - r.Used.Quality
}

func (r *Replay) qualityChange() change { return changeOf(r.qualityGain(), sameQuality) }

func (r *Replay) shareOf(requests int) float64 { return float64(requests) / float64(r.Requests) }

// percentOf never rounds some requests to none, or to all.
func (r *Replay) percentOf(requests int) string {
	percent := math.Round(100 * r.shareOf(requests))
	switch {
	case percent == 0 && requests > 0:
		return "<1%"
	case percent == 100 && requests < r.Requests:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", percent)
}

// addAnswers is the first screen: what a newcomer asks, in the order of asking.
func addAnswers(page *Page, r *Replay) {
	page.Prose("What you paid")
	addBill(page, r)
	page.Prose("What pi-auto would have cost")
	addCost(page, r)
	addCash(page, r)
	page.Prose("Quality")
	addQuality(page, r)
	page.Prose("What to do now")
	addAdvice(page, r)
}

func addBill(page *Page, r *Replay) {
	work := count(r.Requests, "request") + " in " + count(r.Turns, "turn") + " of " + count(r.Sessions, "session")
	if r.Unbilled {
		page.Line("Your %s come to %s.", work, r.paid())
		page.Line(unbilledNote)
	} else {
		page.Line("You paid %s for %s.", r.paid(), work)
	}
	if other := figure.Figure(r.Recorded.Other - r.Recorded.Refreshes); other > stats.Rounding {
		page.Line("Compaction and side calls, which are not compared, added %s.", dollars(other))
	}
	if unpriced := r.Recorded.Unpriced; unpriced > 0 && r.Unbilled {
		page.Line("%s of the requests have no known price.", r.percentOf(unpriced))
	} else if unpriced > 0 {
		page.Line("%s of the requests show no cost, as happens under a subscription.", r.percentOf(unpriced))
	}
}

func addCost(page *Page, r *Replay) {
	own, used := r.Router().Cost, r.usedCost()
	switch {
	case !own.Known():
		page.Line("Not known: the models that it picks have no price.")
		return
	case r.costChange() == notKnown:
		page.Line("An estimated %s, which cannot be compared with the models you used.", dollars(own))
	case r.costChange() == same:
		page.Line("An estimated %s: about the same as the models you used.", dollars(own))
	default:
		page.Line("An estimated %s: %s the models you used.", dollars(own), lessOrMore(own/used))
	}
	addPrices(page, r)
	if unpriced := r.Used.Unpriced; unpriced > 0 {
		page.Line("No price is known for the models that answered %s of your requests.", r.percentOf(unpriced))
	}
	if unpriced := r.UnpricedRequests; unpriced > 0 {
		page.Line("No price is known for pi-auto's picks on %s of the requests.", r.percentOf(unpriced))
	}
}

// prices names what every replayed cost stands on.
func (r *Replay) prices() string {
	if r.PriceBasis == eval.ListPrices {
		return "today's " + r.PriceBasis
	}
	return r.PriceBasis
}

func addPrices(page *Page, r *Replay) {
	if r.costChange() == notKnown {
		page.Line("That is at %s.", r.prices())
		return
	}
	page.Line("Both are replayed at %s, where your models come to %s.", r.prices(), dollars(r.usedCost()))
	if changeOf(r.usedCost()/r.asRecordedCost()-1, sameCost) != same {
		const warming = "Both have the cache warming that Pi would give them now. As recorded, yours come to %s."
		page.Line(warming, dollars(r.asRecordedCost()))
	}
}

// lessOrMore words a ratio of two costs, to be followed by what the second is the cost of.
func lessOrMore(ratio figure.Figure) string {
	gap := 100 * math.Abs(float64(ratio)-1)
	percent := fmt.Sprintf("%.0f%%", gap)
	switch {
	case ratio >= 2:
		return number(ratio, "%.1f times as much as")
	case gap < 1:
		percent = "under 1%"
	case gap > 99 && ratio > 0 && ratio < 1:
		percent = "over 99%"
	}
	if ratio < 1 {
		return percent + " less than"
	}
	return percent + " more than"
}

var qualityWords = map[change]string{lower: "lower than", same: "about the same as", higher: "higher than"}

func addQuality(page *Page, r *Replay) {
	whole := number(r.Router().Quality, "%.1f")
	own, used := number(r.Used.RouterQuality, "%.1f"), number(r.Used.Quality, "%.1f")
	switch {
	case !r.Router().Quality.Known():
		page.Line("Not known: too many of the models that pi-auto picks have no score.")
		return
	case r.qualityChange() == notKnown:
		page.Line("An estimated quality of %s out of 100, which cannot be compared with yours.", whole)
	default:
		relation := qualityWords[r.qualityChange()]
		page.Line("An estimated quality of %s out of 100: %s your models' %s.", own, relation, used)
	}
	if drop := r.Router().Quality - r.Cautious.Quality; changeOf(drop, sameQuality) == higher {
		page.Line("A cautious estimate, explained below, puts pi-auto %s points lower.", number(drop, "%.1f"))
	}
	if r.Used.Unscored > 0 {
		unscored := r.percentOf(r.Used.Unscored)
		page.Line("%s of your requests used a model with no benchmark score in %s.", unscored, r.Source)
	}
	if r.qualityChange() != notKnown && r.Used.Compared < r.Requests {
		compared := r.percentOf(r.Used.Compared)
		page.Line("Both figures are for the %s with scores. On all requests pi-auto gets %s.", compared, whole)
	}
	if r.CapsContext {
		page.Line("The estimate takes a large context to be no harder than a small one, " +
			"which flatters this config: its contextCap gives the largest ones to a weaker model.")
	}
}

// headline is the first screen in brief.
func (r *Replay) headline() string {
	own := r.Router().Cost
	cost := "At " + r.prices() + ", pi-auto would have cost an estimated " + dollars(own)
	switch {
	case !own.Known():
		cost = "What pi-auto would have cost is not known"
	case r.costChange() == same:
		cost += ", about the same as the models you used"
	case r.costChange() != notKnown:
		cost += ", " + lessOrMore(own/r.usedCost()) + " the models you used"
	}
	quality := map[change]string{
		notKnown: ". Its quality cannot be compared with that of your models.",
		lower:    ", at a lower estimated quality.",
		same:     ", at about the same estimated quality.",
		higher:   ", at a higher estimated quality.",
	}
	return "You paid " + r.paid() + ". " + cost + quality[r.qualityChange()]
}
