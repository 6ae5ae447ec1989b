package conversation

import (
	"cmp"
	"fmt"

	"pi-auto/classifier"
	"pi-auto/model"
	"pi-auto/router"
)

// A ClassifierCall is a call that the agent is to make with its own credentials.
type ClassifierCall struct {
	Target
	Instructions string `json:"instructions"`
	Question     string `json:"question"`
	MaxTokens    int    `json:"maxTokens"`
	TimeoutMs    int    `json:"timeoutMs"`
}

// A ClassifierReply holds the reply's text, or why the call failed.
type ClassifierReply struct {
	Reply string `json:"reply"`
	Error string `json:"error"`
}

func (c *Conversation) classifyFor(r *router.Router, request *router.Request, draft router.Decision) *ClassifierCall {
	if request.Reason != router.UserTurn {
		return nil
	}
	var rested bool
	c.breaker, rested = c.breaker.NextTurn()
	route, useful := r.ClassifierFor(request, draft)
	if !rested || !useful {
		return nil
	}
	return &ClassifierCall{
		Target: TargetOf(route), Instructions: classifier.Instructions,
		MaxTokens: classifier.MaxTokens(route.Level != model.Off), TimeoutMs: r.Config.Classifier.TimeoutMs,
		Question: classifier.Question(c.tree.Prompt, request.History.ContextTokens(), request.History.HasImage),
	}
}

// gradeOf returns nil when the heuristic's decision is to stand.
func (c *Conversation) gradeOf(r *router.Router, outcome *ClassifierReply) *classifier.Grade {
	grade, ok := classifier.Parse(outcome.Reply)
	if c.breaker = c.breaker.After(ok, r.Config.Classifier); ok {
		return &grade
	}
	cause := cmp.Or(outcome.Error, "its reply names no mode")
	c.NoticeOnce(
		fmt.Sprintf("the classifier %s failed, so the turn goes by its score: %.300s", r.Config.ClassifierModel, cause),
	)
	if _, open := c.breaker.NextTurn(); !open {
		c.notice(fmt.Sprintf("the classifier keeps failing, and rests for %d turns", r.Config.Classifier.CooldownTurns))
	}
	return nil
}
