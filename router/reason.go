package router

import (
	"fmt"
	"strings"
	"time"

	"pi-auto/frontier"
)

// Reason puts a decision into words. It never quotes the prompt.
func (r *Router) Reason(request *Request, d Decision) string {
	need := r.NeedOf(request)
	parts := []string{causeOf(request, &d)}
	if d.Cause != FailedOver && d.Cause != HandedDown && d.How != Named {
		parts = append(parts, r.HowChosen(d.Choice, r.goalOf(&d.State)))
	}
	aimedAtBand := !r.byValue(&d.State) && !d.State.Retried && !d.State.HandedDown && d.How != Named &&
		d.How != fromModeModels && request.Reason != Direct
	if aimedAtBand && d.Rated() && d.Mode < d.State.Target {
		parts = append(parts, "this is below the target")
	}
	if why := r.fundsReason(request, &need, &d); why != "" {
		parts = append(parts, why)
	} else if d.How == asWorkhorse || d.How == worthItsBill {
		parts = append(parts, r.Alternatives(&need, d.Point)...)
	}
	if d.How != Named && d.How != keptForTurn && request.Reason != Direct {
		free := Need{Now: need.Now, Thinking: need.Thinking}
		ideal, ok := r.Choose(&free, r.goalOf(&d.State))
		if ok && ideal.Endpoint != d.Endpoint && !need.MetBy(ideal.Endpoint) {
			parts = append(parts, need.Describe(ideal.Endpoint))
		}
	}
	if need.obstacles(d.Endpoint) != 0 {
		parts = append(parts, r.Caveat(&need, d.Choice))
	}
	return strings.Join(parts, "; ")
}

// Caveat explains a choice that cannot properly serve the need.
func (r *Router) Caveat(need *Need, choice Choice) string {
	if choice.How == Named || choice.How == keptForTurn {
		return need.Describe(choice.Endpoint)
	}
	return need.Describe(choice.Endpoint) + ", but no allowed model can serve and this one comes nearest"
}

func causeOf(request *Request, d *Decision) string {
	state := &d.State
	switch d.Cause {
	case graded:
		return fmt.Sprintf("the classifier says %s (%s)", state.Target, state.Grade.Work)
	case byPin:
		if d.How == Named {
			return "you named this model"
		}
		if state.Pin == "" {
			return "held at " + state.Target.String()
		}
		return "pinned to " + state.Target.String()
	case followedUp:
		return fmt.Sprintf("a short follow-up keeps %s", state.Target)
	case escalated:
		return fmt.Sprintf("escalated to %s after %d requests", state.Target, request.History.Turn.Requests)
	case byCap:
		return fmt.Sprintf("contextCap holds %d tokens to %s", request.History.ContextTokens(), state.Target)
	case continued:
		return fmt.Sprintf("the %s turn goes on", state.Target)
	case FailedOver:
		return fmt.Sprintf("%s failed, so the turn moves to its fallback", request.State.Model)
	case retried:
		return fmt.Sprintf("try number %d of this turn", len(request.Rejected)+1)
	case HandedDown:
		return "the first edit is made, so the rest of the turn is handed down"
	case Paced:
		return "the turn moves to spare a plan or a budget"
	case outsideTurn:
		return "a call outside the conversation"
	}
	return fmt.Sprintf("score %.2f is %s", state.Score, state.Target)
}

// HowChosen puts the rule behind a choice into words.
func (r *Router) HowChosen(choice Choice, goal Goal) string {
	switch choice.How {
	case fromModeModels:
		return "modeModels names this model"
	case byWork:
		return fmt.Sprintf("the best suited to %s work in its mode", goal.Work)
	case cheapestUsable:
		return "the cheapest usable point"
	case stayedWarm:
		return "staying on the warm cache"
	case keptForTurn:
		return "the turn keeps its model"
	case asNextTry:
		return "the best value among the models that have not tried it"
	case withMoreEffort:
		return "no other model that is left to try comes near it, so it gets more effort"
	case steppedDown:
		return fmt.Sprintf("a cheaper point than %s's own, to spare a plan or a budget", goal.Mode)
	case asWorkhorse:
		return "the best value for money"
	case worthItsBill:
		return "its extra quality covers this turn's extra bill"
	case Named:
		return "named by the user"
	}
	aim := r.aimOf(goal)
	switch choice.Rule {
	case frontier.BestOfMode:
		return fmt.Sprintf("the best %s point", aim.Mode)
	case frontier.WorthUpgrade:
		return fmt.Sprintf("the strongest %s point within a willingness of %g", aim.Mode, aim.Willingness)
	case frontier.BorrowedStronger:
		return fmt.Sprintf("no %s point is on the frontier, so the cheapest stronger one", aim.Mode)
	case frontier.BestThereIs:
		return fmt.Sprintf("no point that can serve reaches %s, so the best there is", aim.Mode)
	}
	return fmt.Sprintf("the cheapest %s point with a quality of at least %.1f", aim.Mode, aim.Floor)
}

// Describe says why an endpoint cannot serve the need.
func (n *Need) Describe(e *Endpoint) string {
	var parts []string
	obstacles := n.obstacles(e)
	if obstacles&noImages != 0 {
		parts = append(parts, "takes no images")
	}
	if obstacles&foreignCalls != 0 {
		parts = append(parts, "cannot take over another model's tool calls")
	}
	if e.Window <= n.outgrown {
		parts = append(parts, fmt.Sprintf("has a window of %d tokens, which this context has overflowed", e.Window))
	} else if obstacles&smallWindow != 0 {
		const tooSmall = "has a window of %d tokens, too small for %d plus %d to answer in"
		parts = append(parts, fmt.Sprintf(tooSmall, e.Window, n.ContextTokens, n.reserve()))
	}
	if obstacles&coolingDown != 0 {
		parts = append(parts, "is cooling down until "+n.Cooldown(e).Until.In(n.Now.Location()).Format(time.RFC3339))
	}
	return e.Key + " " + strings.Join(parts, " and ")
}

// Detour says which cooldown has made a decision dearer or moved it to another provider, or returns "".
func (r *Router) Detour(request *Request, d Decision) string {
	if len(request.Cooldowns) == 0 || d.How == Named || d.How == keptForTurn || d.Cause == FailedOver {
		return ""
	}
	calm := *request
	calm.Cooldowns = nil
	usual, err := r.Decide(&calm)
	if err != nil {
		return ""
	}
	need := r.NeedOf(request)
	return need.detour(usual.Route, d.Route)
}

// detour is Router.Detour for a route that was taken in place of the usual one.
func (n *Need) detour(usual, taken Route) string {
	cooldown := n.Cooldown(usual.Endpoint)
	dearer := taken.Cost(n.Now) > usual.Cost(n.Now)
	if cooldown == nil || taken.Endpoint == usual.Endpoint || !dearer && taken.Model.Provider == usual.Model.Provider {
		return ""
	}
	where := "another provider"
	if dearer {
		where = "a dearer model"
	}
	return fmt.Sprintf("%s is set aside until %s (%s), so its work goes to %s",
		cooldown.Target, cooldown.Until.In(n.Now.Location()).Format(time.RFC3339), cooldown.Reason, where)
}

// FallbacksOf returns where a decision's turn would go next if its provider failed.
func (r *Router) FallbacksOf(request *Request, d Decision) []Route {
	if d.How == Named {
		return nil
	}
	rule := FallbackRule{Most: UsualFallbacks, Failures: request.doubts()}
	return r.Fallbacks(r.NeedOf(request), r.goalOf(&d.State), d.Route, rule)
}
