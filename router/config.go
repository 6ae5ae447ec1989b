package router

import (
	"pi-auto/classifier"
	"pi-auto/costs"
	"pi-auto/difficulty"
	"pi-auto/frontier"
	"pi-auto/internal/enum"
	"pi-auto/model"
	"pi-auto/router/funds"
	"pi-auto/router/quota"
)

// Config is the contents of model-router.json. Start from DefaultConfig.
type Config struct {
	CapabilitySource string              `json:"capabilitySource" doc:"ramp, aa, or the name of an edition."`
	ModelFilter      Filter              `json:"modelFilter" doc:"Limits the providers and models that are picked automatically."`
	ModelOverrides   map[string]Override `json:"modelOverrides" doc:"Your own prices and scores, by provider/id, id, canonical name or provider/*."`
	Rules
	funds.Settings
	Quota           quota.Settings      `json:"quota" short:"bool" doc:"Cooldowns and failover."`
	Classifier      classifier.Settings `json:"classifier" short:"off" doc:"Bounds on the classifier's calls."`
	ClassifierModel string              `json:"classifierModel" doc:"The provider/id that grades turns. Without it no model is asked."`
	Log             bool                `json:"log" doc:"Append each decision, without prompt text, to .pi/router.log."`

	// Narrowing is a second filter that a model must also pass.
	Narrowing Filter `json:"-"`
	Host      Host   `json:"-"`
}

// Host is what routing needs to know of the agent's own settings. The zero value is its defaults.
type Host struct {
	// ReserveTokens is how little must be left of a window for the agent to compact.
	ReserveTokens int
	// CloudRegion is the user's AWS region, such as "eu-west-1".
	CloudRegion string
	// LongCache is set when the agent asks providers for long retention.
	LongCache bool
	Warming   costs.Warming
}

// Rules is the part of a config that chooses among the points, and does not change them.
type Rules struct {
	Strategy    Strategy                  `json:"strategy" doc:"value weighs quality against cost across the whole frontier; bands picks inside the mode's band."`
	Worth       map[frontier.Mode]float64 `json:"worth" min:"0" doc:"For each mode, the price of 100 points of quality in the edition's cost unit."`
	Weights     difficulty.Weights        `json:"weights" doc:"How much each signal adds to the difficulty score."`
	Willingness map[frontier.Mode]float64 `json:"willingness" min:"0" doc:"For each mode, the most extra cost to pay for one more point of quality."`
	ModeModels  map[frontier.Mode]string  `json:"modeModels" doc:"The provider/id or provider/id:level to use for a mode."`
	FollowUp    bool                      `json:"followUp" doc:"A short prompt keeps the mode of the turn before."`
	Escalation  *Escalation               `json:"escalation" short:"none" doc:"Lifts a turn that runs long."`
	ContextCap  *ContextCap               `json:"contextCap" short:"none" doc:"Limits the mode once the context is large, and so dear."`
	HandDown    *HandDown                 `json:"handDown" short:"none" doc:"Gives the rest of a turn to a cheaper model after its first edit."`
	CacheAware  CacheAware                `json:"cacheAware" short:"bool" doc:"Stay on a warm model when a switch would cost more."`
}

// Escalation lifts a turn to at least Mode once it has made AfterRequests requests.
type Escalation struct {
	AfterRequests int           `json:"afterRequests" required:"true" min:"1" doc:"Requests that the turn has made."`
	Mode          frontier.Mode `json:"mode" required:"true" doc:"The least mode from then on."`
}

// ContextCap holds the target to at most Mode while the context is above AboveTokens.
type ContextCap struct {
	AboveTokens int           `json:"aboveTokens" required:"true" min:"1" doc:"Tokens of context."`
	Mode        frontier.Mode `json:"mode" required:"true" doc:"The highest mode above that size."`
}

// HandDown moves a turn to the pick of mode To once it has edited a file and made AfterRequests requests.
type HandDown struct {
	To            frontier.Mode `json:"to" doc:"The mode whose pick takes over. It is low unless given."`
	AfterRequests int           `json:"afterRequests" min:"1" doc:"Requests that the turn must have made. It is 4 unless given."`
}

// CacheAware is the "cacheAware" key of the config.
type CacheAware struct {
	Enabled                 bool    `json:"enabled" doc:"Apply the cache rule."`
	DowngradeMarginUsd      float64 `json:"downgradeMarginUsd" min:"0" doc:"How much cheaper a turn must be on a weaker model."`
	MinTurnsBetweenSwitches int     `json:"minTurnsBetweenSwitches" min:"0" doc:"The turns that must pass before a move down."`
}

// An Override changes what is known of a model. A nil or empty field changes nothing.
type Override struct {
	CostCoef        *float64          `json:"costCoef" above:"0" doc:"Multiplies the cost: below 1 for a plan or a discount."`
	CostCoefHours   []costs.Window    `json:"costCoefHours" doc:"Further factors for some local hours."`
	Canonical       string            `json:"canonical" doc:"The name to show."`
	CostTier        CostTier          `json:"costTier" doc:"A label to show. It changes no pick."`
	CapabilityMode  *frontier.Mode    `json:"capabilityMode" doc:"Moves the model's quality into this mode's band."`
	SuitedTo        []classifier.Work `json:"profiles" doc:"Kinds of work for which the model is preferred inside its mode."`
	Frontier        *bool             `json:"frontier" doc:"false keeps the model off the frontier."`
	BenchmarkEffort model.Level       `json:"benchmarkEffort" doc:"The effort that the figures given here were measured at."`
	PriceBlended    *float64          `json:"priceBlended" min:"0" doc:"Dollars per million tokens, at 3 input to 1 output. 0 means free."`
	Intelligence    *float64          `json:"intelligence" min:"0" max:"100" doc:"Quality on the scale of capabilitySource."`
	Scores          Scores            `json:"scores" doc:"Figures for the coder and deep profiles."`
	TPS             float64           `json:"tps" above:"0" doc:"Output tokens per second, for the fast profile."`
}

// Scores are a model's results on particular kinds of work. Zero is unknown.
type Scores struct {
	Coding  float64 `json:"coding" min:"0" max:"100" doc:"Ranks models for the coder profile."`
	Agentic float64 `json:"agentic" min:"0" max:"100" doc:"Ranks models for the deep profile."`
}

// A CostTier is a label for how dear a model is.
type CostTier uint8

var costTierNames = []string{"", "cheap", "standard", "premium", "unknown"}

func (t CostTier) String() string { return costTierNames[t] }

// Names lists the tiers' names.
func (CostTier) Names() []string { return enum.Choices(costTierNames) }

// UnmarshalText reads a tier's name.
func (t *CostTier) UnmarshalText(text []byte) error {
	return enum.Parse(t, "cost tier", costTierNames, text)
}

// DefaultConfig returns the config in force when there is no file.
func DefaultConfig() Config {
	return Config{
		CapabilitySource: "ramp",
		Weights:          difficulty.Weights{ContextTokens: 0.3, LastUserLen: 0.5, ToolDensity: 0.2},
		FollowUp:         true,
		CacheAware:       CacheAware{Enabled: true, DowngradeMarginUsd: 0.001, MinTurnsBetweenSwitches: 1},
		Quota: quota.Settings{
			Enabled:           true,
			InTurnRetry:       true,
			MaxRetries:        2,
			DefaultCooldownMs: 600_000,
		},
		Classifier: classifier.Settings{Enabled: true, TimeoutMs: 3000, FailureThreshold: 3, CooldownTurns: 20},
	}
}

// The default willingness of each mode, for each kind of cost axis.
var (
	willingnessPerTask  = [...]float64{0.02, 0.06, 0.2, 0.2}
	willingnessPerToken = [...]float64{0.1, 0.4, 1, 1}
)
