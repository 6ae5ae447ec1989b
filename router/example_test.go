package router_test

import (
	"fmt"
	"log"
	"strings"
	"time"

	"pi-auto/datasets"
	"pi-auto/difficulty"
	"pi-auto/pi/catalog"
	"pi-auto/router"
)

func Example() {
	pool := catalog.Models(func(provider string) bool { return provider == "openai" })
	r, err := router.New(router.DefaultConfig(), pool, datasets.Library{})
	if err != nil {
		log.Fatal(err)
	}
	prompt := "fix the failing test"
	request := router.Request{Now: time.Now()}
	request.History.AddPrompt(difficulty.Text(prompt), difficulty.PromptLength(prompt))
	decision, err := r.Decide(&request)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(decision.Route)
	fmt.Println(strings.ReplaceAll(r.Reason(&request, decision), "; ", "\n"))
	// Output:
	// openai/gpt-6.2-sol:high
	// score 0.00 is low
	// the best value for money
	// openai/gpt-6.1-terra:high would save $0.15 a task and fail 12 more in 100
	// openai/gpt-6.3-astra:high would cost $0.75 more a task and fail 3 fewer in 100
}

// The caller passes each decision's state to the next request.
func ExampleRouter_Decide() {
	settings := []byte(`{"escalation": {"afterRequests": 2, "mode": "ultra"}}`)
	config, err := router.DefaultConfig().Merge("inline", settings, datasets.Library{})
	if err != nil {
		log.Fatal(err)
	}
	r, err := router.New(config, catalog.Models(catalog.IsMaker), datasets.Library{})
	if err != nil {
		log.Fatal(err)
	}
	request := router.Request{Now: time.Now()}
	for range 3 {
		decision, err := r.Decide(&request)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(request.Reason, decision.Route)
		request.History.AddResponse(difficulty.Content{}, 5_000, 400)
		request.Reason, request.State = router.Continuation, decision.State
	}
	// Output:
	// user openai/gpt-6.2-sol:high
	// continuation openai/gpt-6.2-sol:high
	// continuation openai/gpt-6.3-astra:high
}
