package router

import (
	"time"

	"pi-auto/costs"
	"pi-auto/transcript"
)

// RequestAt returns the request that a conversation makes at a moment, given the replies that led there. Live
// routing and replays both start from it, and add the state and whatever else only they know.
func RequestAt(moment *transcript.Moment, replies []transcript.Reply, now time.Time) Request {
	request := Request{Now: now, History: moment.History, Thinking: moment.Thinking, Pin: moment.Pin, Hold: moment.Hold}
	request.Rejected = moment.Rejected
	if !moment.NewTurn {
		request.Reason = Continuation
	}
	if moment.LastAnswer >= 0 {
		answer := &replies[moment.LastAnswer]
		request.Previous = Previous{Model: answer.Model.Value(), Level: answer.Level}
		if !moment.Compacted {
			touched := max(answer.Time, moment.RefreshedAt)
			request.Previous.Cache = costs.Cache{Tokens: answer.Usage.Prompt(), At: touched, Long: answer.LongCache}
		}
	}
	return request
}
