package serve

import (
	json "github.com/goccy/go-json"

	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/difficulty"
	"pi-auto/router"
)

type resolveParams struct {
	Hint     string            `json:"hint"`
	Messages []json.RawMessage `json:"messages"`
	// Config, if given, is used instead of the user's file.
	Config      json.RawMessage `json:"config"`
	FilterQuota bool            `json:"filterQuota"`
}

// resolve makes one decision for another extension, outside any session.
func (s *server) resolve(p *resolveParams) (render.Decision, error) {
	r, err := s.routerFor(p.Config)
	if err != nil {
		return render.Decision{}, err
	}
	request := router.Request{Now: s.now}
	if request.History, err = historyOf(p.Messages); err != nil {
		return render.Decision{}, err
	}
	if p.FilterQuota {
		request.Cooldowns = s.need(r).Cooldowns
	}
	if p.Hint != "" && p.Hint != "auto" {
		request.Pin = difficulty.Pin("@" + p.Hint)
		if _, isMode := request.Pin.Mode(); !isMode {
			request.Pin = difficulty.Pin("@model:" + p.Hint)
		}
	}
	decision, err := r.Decide(&request)
	if err != nil {
		return render.Decision{}, err
	}
	return render.DecisionOf(r, &request, decision), nil
}

func (s *server) routerFor(configText []byte) (*router.Router, error) {
	if len(configText) == 0 {
		return s.reload()
	}
	library, err := s.Library()
	if err != nil {
		return nil, err
	}
	config, err := router.DefaultConfig().Merge("cfg", configText, library)
	if err != nil {
		return nil, err
	}
	config.Host = s.Host()
	return router.New(config, s.pool, library)
}
