package router

import (
	"cmp"
	"fmt"

	"pi-auto/frontier"
	"pi-auto/model"
)

// effortOfMode is what a mode pin asks of a model that the user has named.
var effortOfMode = [len(frontier.Modes)]model.Level{model.Low, model.Medium, model.High, model.XHigh}

// decideNamed sends a request to the model that the user named, whatever stands in its way.
func (r *Router) decideNamed(name string, request *Request, d *Decision) error {
	e, level, err := r.Find(name)
	if err != nil {
		return fmt.Errorf("%w (nothing is sent until you name another model, or run /auto reset in Pi)", err)
	}
	if mode, pinned := d.State.pinnedMode(); pinned {
		level = effortOfMode[mode]
	}
	d.Choice, d.Cause = Choice{Route: e.At(cmp.Or(level, request.Thinking)), How: Named}, byPin
	if d.Rated() && request.Reason != Direct {
		d.State.Target = d.Mode
	}
	return nil
}
