package conversation

import (
	"fmt"
	"slices"

	"pi-auto/router"
	"pi-auto/router/funds"
	"pi-auto/router/quota"
)

// limitsSeen is what a conversation remembers in order to tell the user of their plans and budgets.
type limitsSeen struct {
	// statusWords are those of the latest status line, without its limit.
	statusWords string
	// routed is set while a request that was decided here waits for its answer.
	routed bool
	// These are set once the user knows that such work has left the plans. Turns have their own, so that a
	// subagent on a plan does not have the next turn announced again.
	turnsOnCash, sideWorkOnCash bool
}

// read records what an answer shows of its provider's plan.
func (c *Conversation) read(r *router.Router, answer *Answer) {
	sighting := r.Config.Quota.SightingIn(&answer.Answer, c.Now)
	if err := c.Workspace.Readings().Record(&sighting, c.Now); err != nil {
		c.NoticeOnce("a plan's reading was not stored: " + err.Error())
	}
	// Of a model that was picked by hand, only the answer shows that it has begun to bill.
	byHand := !c.limits.routed && !answer.Direct
	if e := r.Endpoint(answer.Model); e != nil && byHand && sighting.HasWindows() && answer.Failure() == quota.None {
		c.tellOfCash(r, new(c.Need(r)), e, &c.limits.turnsOnCash, true)
	}
	c.limits.routed = false
}

// tellOfTurn is tellOfCash for any decision about the conversation's own requests.
func (c *Conversation) tellOfTurn(r *router.Router, request *router.Request, d *router.Decision) bool {
	need := r.NeedOf(request)
	if request.Reason == router.Direct {
		return c.tellOfSideWork(r, &need, d.Endpoint, d.How == router.Named)
	}
	if c.limits.turnsOnCash && need.OnPlan(d.Endpoint) {
		c.limits.sideWorkOnCash = false
	}
	return c.tellOfCash(r, &need, d.Endpoint, &c.limits.turnsOnCash, d.How == router.Named)
}

// tellOfStepDown tells the user, once for each model, that pacing has put it in place of a stronger one.
func (c *Conversation) tellOfStepDown(r *router.Router, request *router.Request, d *router.Decision) {
	topic := "stepped down to " + d.Key
	if why := r.WhyWeaker(request, d); why != "" && !c.said[topic] && !c.limits.turnsOnCash {
		c.said[topic] = true
		c.notice(why)
	}
}

// tellOfSideWork is tellOfCash for a subagent, a task or a direct call.
func (c *Conversation) tellOfSideWork(r *router.Router, need *router.Need, taken *router.Endpoint, named bool) bool {
	return !c.limits.turnsOnCash && c.tellOfCash(r, need, taken, &c.limits.sideWorkOnCash, named)
}

// tellOfCash tells the user when work leaves their plans, and reports whether it did so now. Whoever names a
// model knows what it costs, unless it is a plan's.
func (c *Conversation) tellOfCash(
	r *router.Router,
	need *router.Need,
	taken *router.Endpoint,
	told *bool,
	named bool,
) bool {
	if need.OnPlan(taken) {
		*told = false
	}
	if *told || need.Funds == nil || named && need.Funds.Plan(taken.Model.Provider) == nil {
		return false
	}
	if why := r.WhyCash(need, taken); why != "" {
		c.notice(fmt.Sprintf("work goes to %s, which costs cash: %s", taken.Key, why))
		*told = true
	}
	return *told
}

// withLimit returns a status line: its words, then the limit that is most used.
func (c *Conversation) withLimit(words string, r *router.Router, need *router.Need) string {
	c.limits.statusWords = words
	if need.Funds == nil {
		return words
	}
	inPool := func(provider string, w *funds.Window) bool {
		covered := func(e *router.Endpoint) bool { return e.Model.Provider == provider && w.Covers(e.Model.ID) }
		return slices.ContainsFunc(r.Endpoints, covered)
	}
	if limit := need.Funds.MostUsed(need.Now, inPool); limit != "" {
		return words + " · " + limit
	}
	return words
}

// FreshStatusLine returns the latest status line with the limits as they stand now, or "" if there was none.
func (c *Conversation) FreshStatusLine() string {
	if c.limits.statusWords == "" {
		return ""
	}
	return c.withCurrentLimit(c.limits.statusWords)
}

func (c *Conversation) withCurrentLimit(words string) string {
	r, err := c.current()
	if err != nil {
		return words // the next request reports it
	}
	return c.withLimit(words, r, new(c.Need(r)))
}
