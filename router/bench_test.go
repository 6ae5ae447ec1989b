package router_test

import (
	"fmt"
	"testing"

	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/model"
	"pi-auto/pi/catalog"
	"pi-auto/router"
	"pi-auto/router/funds"
	"pi-auto/router/subagent"
	"pi-auto/router/task"
	"pi-auto/test/madeup"
	"pi-auto/test/routertest"
)

func BenchmarkDecide(b *testing.B) {
	for _, pool := range [][]model.Model{catalog.Models(catalog.IsMaker), modelsOf()} {
		r := routertest.New(b, pool)
		run := func(name string, decide func() error) {
			b.Run(fmt.Sprintf("models=%d/%s", len(pool), name), func(b *testing.B) {
				for b.Loop() {
					if err := decide(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		for _, messages := range []int{10, 100_000} {
			request := router.Request{Now: madeup.Morning}
			for range messages {
				request.History.AddResponse(difficulty.Content{}, 90_000, 400)
			}
			request.History.AddPrompt(difficulty.Content{Chars: 400}, 400)
			request.Previous = router.Previous{
				Model: "openai/gpt-6.3-astra",
				Level: model.High,
				Cache: costs.Cache{Tokens: 90_000, At: request.Now.UnixMilli()},
			}
			run(fmt.Sprint("turn/messages=", messages), func() error {
				_, err := r.Decide(&request)
				return err
			})
			request.Funds = &funds.Funds{
				Plans:   []funds.Plan{plan("anthropic", 0.6, 0.8), plan("openai-codex", 0.1, 0.5)},
				Budgets: []funds.Budget{{Period: funds.Day, Limit: 10, Spent: 9}},
			}
			run(fmt.Sprint("funded/messages=", messages), func() error {
				_, err := r.Decide(&request)
				return err
			})
		}
		need, dispatcher, tasks := router.Need{Now: madeup.Morning}, subagent.Dispatcher{Router: r}, task.Config{}
		run("subagent", func() error {
			_, err := dispatcher.Decide(&subagent.Agent{Name: "ce-security-reviewer"}, need)
			return err
		})
		run("task", func() error {
			_, err := tasks.Resolve(r, task.Query{Profile: task.Balanced, Need: need})
			return err
		})
	}
}
