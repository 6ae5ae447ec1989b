package subagent

import (
	"fmt"

	"pi-auto/internal/jsonc"
)

// A Config is the contents of model-policy.json. The zero value is the default.
type Config struct {
	Schema string               `json:"$schema"`
	Stance Stance               `json:"profile"`
	Tiers  map[Tier]string      `json:"tiers"`
	Agents map[string]AgentRule `json:"agents"`
}

// An AgentRule fixes one agent's model or tier. The model wins.
type AgentRule struct {
	Tier  *Tier  `json:"tier"`
	Model string `json:"model"`
}

// Merge returns p with a policy file laid over it, key by key. An agent's rule
// is replaced whole, so that a project's tier is not outranked by the user's model.
func (p Config) Merge(name string, text []byte) (Config, error) {
	doc, err := jsonc.Parse(name, text)
	if err != nil {
		return p, err
	}
	merged := p
	merged.Agents = nil
	if err := doc.Decode(&doc.Root, "", &merged); err != nil {
		return p, err
	}
	if merged.Agents == nil {
		merged.Agents = map[string]AgentRule{}
	}
	for agent, rule := range p.Agents {
		if _, replaced := merged.Agents[agent]; !replaced {
			merged.Agents[agent] = rule
		}
	}
	return merged, nil
}

// Warnings lists the tiers' models that cannot be used with this pool.
func (x *Dispatcher) Warnings() (warnings []string) {
	for _, tier := range Tiers {
		if ref, given := x.Config.Tiers[tier]; given {
			if _, err := x.Router.ForMode(ref, goals[x.Config.Stance][tier].Mode); err != nil {
				warnings = append(warnings, fmt.Sprintf("the policy's tiers.%s is not used: %v", tier, err))
			}
		}
	}
	return warnings
}
