package eval

import (
	"cmp"
	"time"

	"pi-auto/hosts/pi/session"
	"pi-auto/model"
	"pi-auto/router"
)

// RequestAt returns the request that a session makes at a moment, given the
// replies that led there. The caller adds the reason, clock and state.
func RequestAt(moment *session.Moment, replies []session.Reply) router.Request {
	request := router.Request{History: moment.History, Thinking: moment.Thinking, Pin: moment.Pin, Hold: moment.Hold}
	if moment.LastAnswer >= 0 {
		answer := &replies[moment.LastAnswer]
		request.Previous = router.Previous{Model: answer.Model.Value().Key(), Level: answer.Level, Cache: cacheAfter(answer, moment)}
	}
	return request
}

// Resume returns the request for a user turn at a moment of a recorded
// session. Its state is the one stored there, else the one that the router
// would have had.
func Resume(r *router.Router, moment *session.Moment, replies []session.Reply, now time.Time) (router.Request, error) {
	request := RequestAt(moment, replies)
	request.Now, request.Thinking = now, cmp.Or(request.Thinking, request.Previous.Level)
	if moment.State != nil {
		applyNotes(r, moment.Notes, &request)
	}
	if moment.LastReply < 0 {
		return request, nil
	}
	var stored bool
	if request.State, stored = router.ParseState(replies[moment.LastReply].Before.State); stored {
		return request, nil
	}
	var d decider
	if err := d.run(r, replies[:moment.LastReply+1], now.Location(), func(int, *router.Decision) {}); err != nil {
		return request, err
	}
	state := &request.State
	*state = d.states[moment.LastReply]
	state.Model, state.Level, state.Since = "", model.NoLevel, 0 // those choices were never made
	return request, nil
}
