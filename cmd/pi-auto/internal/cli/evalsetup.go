package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-auto/costs"
	"pi-auto/hosts/logs"
	"pi-auto/model"
	"pi-auto/pi/catalog"
	"pi-auto/router"
	"pi-auto/router/funds"
	"pi-auto/transcript"
	"pi-auto/workspace"
)

// loadToReplay builds the router for the agents whose sessions are in the corpus.
func (a *app) loadToReplay(corpus *logs.Corpus) (*setup, error) {
	return a.loadOn(func(config *router.Config) (workspace.Pool, error) {
		if !corpus.Has(onlyPi.String()) {
			// Only Pi keeps caches warm, and its settings say nothing of another agent's.
			config.Host.Warming, config.Host.LongCache = costs.NeverWarm, false
			config.Plans = a.plansWithoutPi(corpus, &config.Settings)
		} else {
			config.Plans = a.knownPlans(&config.Settings)
		}
		return a.poolToReplay(corpus)
	})
}

// knownPlans adds to the settings' plans the providers whose readings have shown them to be subscriptions.
func (a *app) knownPlans(settings *funds.Settings) map[string]funds.PlanSetting {
	plans := map[string]funds.PlanSetting{}
	if seen := a.Funds(settings, a.now); seen != nil {
		for _, plan := range seen.Plans {
			plans[plan.Provider] = funds.PlanSetting{}
		}
	}
	maps.Copy(plans, settings.Plans)
	return plans
}

// plansWithoutPi gives each agent's provider the terms of that agent's own plan, in place of Pi's.
func (a *app) plansWithoutPi(corpus *logs.Corpus, settings *funds.Settings) map[string]funds.PlanSetting {
	plans, isPlan := map[string]funds.PlanSetting{}, planTest(settings.Plans, a.Funds(settings, a.now))
	maps.Copy(plans, settings.Plans)
	for _, agent := range agentsIn(corpus) {
		shown := func(s *transcript.Session) bool { return s.Agent == agent.Agent && s.ShowsPlan }
		has, known := isPlan(agent.plan)
		has = has || !known && slices.ContainsFunc(corpus.Sessions, shown)
		plans[agent.provider] = funds.PlanSetting{Enabled: &has, Allowance: settings.Plans[agent.plan].Allowance}
	}
	return plans
}

// poolToReplay returns the pool that --models names, or else what the agents of the corpus can run.
func (a *app) poolToReplay(corpus *logs.Corpus) (pool workspace.Pool, err error) {
	if a.modelsPath != "" {
		return a.Pool(a.modelsPath, nil)
	}
	present := agentsIn(corpus)
	for _, agent := range present {
		recorded := corpus.Models(agent.Agent)
		if agent.models == nil {
			providers := providersOf(recorded)
			pool, err = a.poolOr(func(provider string) bool { return providers[provider] }, "the recorded providers'")
			if err != nil {
				return pool, err
			}
			continue
		}
		a.say(fmt.Sprintf("note: the pool is assumed to have the models that %s can run; give --models", agent.Title))
		pool.Models = appendNew(pool.Models, agent.models())
		// A model that has left the agent's list was still a choice then.
		pool.Models = appendNew(pool.Models, slices.DeleteFunc(
			catalog.Models(catalog.IsMaker), func(m model.Model) bool { return !recorded[m.Key()] }))
	}
	if len(present) > 1 {
		a.say("note: all these agents' sessions are replayed on one pool; give --agent to replay one alone")
	}
	return pool, nil
}

func providersOf(models map[string]bool) map[string]bool {
	providers := map[string]bool{}
	for key := range models {
		provider, _, _ := strings.Cut(key, "/")
		providers[provider] = true
	}
	return providers
}

func appendNew(pool, more []model.Model) []model.Model {
	for _, m := range more {
		if !slices.ContainsFunc(pool, func(have model.Model) bool { return have.ID == m.ID && have.Provider == m.Provider }) {
			pool = append(pool, m)
		}
	}
	return pool
}
