package eval

import (
	"cmp"
	"time"

	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/transcript"
)

// Resume returns the request for a user turn at a moment of a recorded
// session. Its state is the one stored there, else the one that the router
// would have had.
func Resume(
	r *router.Router,
	moment *transcript.Moment,
	replies []transcript.Reply,
	now time.Time,
) (router.Request, error) {
	request := router.RequestAt(moment, replies, now)
	request.Reason, request.Thinking = router.UserTurn, cmp.Or(request.Thinking, request.Previous.Level)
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
	d.start(r, now.Location(), replies, nil)
	if err := d.upTo(int(moment.LastReply), nil); err != nil {
		return request, err
	}
	state := &request.State
	*state = d.states[moment.LastReply]
	state.Model, state.Level, state.Since = "", model.NoLevel, 0 // those choices were never made
	return request, nil
}
