package router_test

import (
	"strings"
	"testing"
	"time"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/internal/testkit"
	"pi-auto/router"
	"pi-auto/router/quota"
	"pi-auto/test/madeup"
)

// A conversation feeds each decision into the next, as a session does.
type conversation struct {
	t *testing.T
	*router.Router
	router.Request
	last   router.Decision
	reason string
}

func talk(t *testing.T, r *router.Router) *conversation {
	return &conversation{t: t, Router: r, Now: madeup.Morning}
}

func (c *conversation) decide(reason router.Reason) string {
	c.t.Helper()
	c.Request.Reason = reason
	var err error
	c.last, err = c.Decide(&c.Request)
	testkit.Check(c.t, err)
	c.reason, c.State = c.Router.Reason(&c.Request, c.last), c.last.State
	return c.last.Key
}

func (c *conversation) say(prompt string) string {
	c.t.Helper()
	c.Pin, prompt = difficulty.CutPin(prompt)
	c.Hold = c.Hold.After(c.Pin)
	c.History.AddPrompt(difficulty.Text(prompt), difficulty.PromptLength(prompt))
	return c.decide(router.UserTurn)
}

// answer has the last pick reply to a prompt of that many tokens, and lets some time pass.
func (c *conversation) answer(tokens int, wait time.Duration) *conversation {
	c.History.AddResponse(difficulty.Content{}, tokens, 0)
	c.Previous = router.Previous{
		Model: c.last.Key,
		Level: c.last.Level,
		Cache: costs.Cache{Tokens: tokens, At: c.Now.UnixMilli()},
	}
	c.Now = c.Now.Add(wait)
	return c
}

func (c *conversation) fail(model string, status int) *conversation {
	memory := quota.Memory{Cooldowns: c.Cooldowns}
	memory.Report(c.Config.Quota, &quota.Answer{Model: model, Status: status}, c.Now)
	c.Cooldowns = memory.Cooldowns
	return c
}

func ofLength(n int) string { return strings.Repeat("x", n) }
