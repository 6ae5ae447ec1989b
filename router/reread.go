package router

import (
	"fmt"

	"pi-auto/costs"
	"pi-auto/model"
)

// Below this many dollars a re-read is not worth a notice.
const leastRereadToMention = 0.01

// Reread says what it costs that the user's pin or hold has left a warm cache, or nothing.
func (r *Router) Reread(request *Request, d Decision) string {
	need := r.NeedOf(request)
	previous := &request.Previous
	before := r.byKey[previous.Model]
	steered := d.Cause == byPin || request.Hold.Level != model.NoLevel
	if !steered || request.Reason == Direct || before == nil || d.sharesCache(previous.Model, previous.Level) ||
		!r.stillWarm(request, before) || !d.Priced {
		return ""
	}
	bill := d.Prices.Request(costs.Cached(need.ContextTokens, 0, 0)) * d.Factor(need.Now)
	if bill < leastRereadToMention {
		return ""
	}
	return fmt.Sprintf("%s reads the history afresh, for an estimated $%.2f", d.Route, bill)
}
