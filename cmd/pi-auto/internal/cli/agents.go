package cli

import (
	"fmt"

	"pi-auto/hosts/claude"
	"pi-auto/hosts/codex"
	"pi-auto/hosts/logs"
	"pi-auto/hosts/pi/session"
	"pi-auto/internal/enum"
	"pi-auto/model"
)

// An agent is one whose logs can be read.
type agent struct {
	*logs.Format
	// logDirs lists where it keeps them.
	logDirs func(a *app) ([]string, error)
	// models are those that it can run. Pi has none here, since its pool is the user's.
	models func() []model.Model
	// provider serves those, and plan names the agent's own subscription with it.
	provider, plan string
}

var agents = []agent{
	{session.Format, (*app).piLogDirs, nil, "", ""},
	{claude.Format, inHome(claude.LogDirs), claude.Models, claude.Provider, claude.Plan},
	{codex.Format, inHome(codex.LogDirs), codex.Models, codex.Provider, codex.Plan},
}

func (a *app) piLogDirs() ([]string, error) {
	dir, err := a.piFolder.SessionDir(a.Project, a.Getenv)
	if err != nil {
		return nil, fmt.Errorf("%w; mend it, or give the PATH of some sessions", err)
	}
	return []string{dir}, nil
}

func inHome(dirs func(home string, getenv func(string) string) []string) func(*app) ([]string, error) {
	return func(a *app) ([]string, error) { return dirs(a.piFolder.Home, a.Getenv), nil }
}

// An agentChoice is the value of --agent: a place in agents, counted from 1.
type agentChoice uint8

const (
	everyAgent agentChoice = iota
	onlyPi
)

func (agentChoice) Names() (names []string) {
	for _, agent := range agents {
		names = append(names, agent.Agent)
	}
	return names
}

func (c agentChoice) String() string { return append([]string{""}, c.Names()...)[c] }

func (c *agentChoice) UnmarshalText(text []byte) error {
	return enum.Parse(c, "agent", append([]string{""}, c.Names()...), text)
}

func (c agentChoice) agents() []agent {
	if c == everyAgent {
		return agents
	}
	return agents[c-1 : c]
}
