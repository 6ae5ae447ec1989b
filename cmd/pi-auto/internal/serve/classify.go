package serve

import (
	"cmp"
	"fmt"

	"pi-auto/classifier"
	"pi-auto/cmd/pi-auto/internal/render"
	"pi-auto/model"
	"pi-auto/router"
)

// A classify is a call that the extension is to make with Pi's credentials.
type classify struct {
	render.Target
	Instructions string `json:"instructions"`
	Question     string `json:"question"`
	MaxTokens    int    `json:"maxTokens"`
	TimeoutMs    int    `json:"timeoutMs"`
}

// classified holds the reply's text, or why the call failed.
type classified struct {
	Reply string `json:"reply"`
	Error string `json:"error"`
}

func (s *server) classifyFor(r *router.Router, request *router.Request, draft router.Decision) *classify {
	if request.Reason != router.UserTurn {
		return nil
	}
	var rested bool
	s.breaker, rested = s.breaker.NextTurn()
	route, useful := r.ClassifierFor(request, draft)
	if !rested || !useful {
		return nil
	}
	return &classify{
		Target: render.TargetOf(route), Instructions: classifier.Instructions,
		MaxTokens: classifier.MaxTokens(route.Level != model.Off), TimeoutMs: r.Config.Classifier.TimeoutMs,
		Question: classifier.Question(s.tree.Prompt, request.History.ContextTokens(), request.History.HasImage),
	}
}

// gradeOf returns nil when the heuristic's decision is to stand.
func (s *server) gradeOf(r *router.Router, outcome *classified) *classifier.Grade {
	grade, ok := classifier.Parse(outcome.Reply)
	if s.breaker = s.breaker.After(ok, r.Config.Classifier); ok {
		return &grade
	}
	cause := cmp.Or(outcome.Error, "its reply names no mode")
	s.noticeOnce(fmt.Sprintf("the classifier %s failed, so the turn goes by its score: %.300s", r.Config.ClassifierModel, cause))
	if _, open := s.breaker.NextTurn(); !open {
		s.notice(fmt.Sprintf("the classifier keeps failing, and rests for %d turns", r.Config.Classifier.CooldownTurns))
	}
	return nil
}
