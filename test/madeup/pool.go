package madeup

import (
	"pi-auto/costs"
	"pi-auto/model"
)

// Config gives the models of Pool one mode each, and picks by those modes.
const Config = `{
  "strategy": "bands",
  "capabilitySource": "ramp-v1",
  "modelOverrides": {
    "acme/small": { "intelligence": 70 },
    "acme/mid": { "intelligence": 78 },
    "orbit/big": { "intelligence": 83 },
    "orbit/top": { "intelligence": 88 }
  }
}`

// Model returns a reasoning model that sees images, with the usual cache prices.
func Model(provider, id string, input, output float64, window int) model.Model {
	return model.Model{
		Provider: provider, ID: id, Reasoning: true, Input: []string{"text", "image"}, ContextWindow: window,
		Cost: costs.Prices{Rates: costs.Rates{Input: input, Output: output, CacheRead: input / 10, CacheWrite: input * 1.25}},
	}
}

// Pool returns acme/small, which takes no images, acme/mid, orbit/big and orbit/top.
func Pool() []model.Model {
	pool := []model.Model{
		Model("acme", "small", 0.2, 0.8, 32_000), Model("acme", "mid", 1, 4, 1_000_000),
		Model("orbit", "big", 3, 15, 200_000), Model("orbit", "top", 10, 50, 200_000),
	}
	pool[0].Input = []string{"text"}
	return pool
}
