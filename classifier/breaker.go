package classifier

// Settings is the "classifier" key of the config.
type Settings struct {
	Enabled          bool `json:"enabled" doc:"Ask classifierModel, if one is set."`
	TimeoutMs        int  `json:"timeoutMs" min:"1" max:"600000" doc:"How long a turn waits for the reply."`
	FailureThreshold int  `json:"failureThreshold" min:"1" doc:"Failures in a row after which the classifier rests."`
	CooldownTurns    int  `json:"cooldownTurns" min:"0" doc:"User turns for which it rests."`
}

// A Breaker stops a failing classifier from delaying every turn.
type Breaker struct {
	failures, restingTurns int
}

// NextTurn returns the breaker one user turn later, and whether that turn may ask.
func (b Breaker) NextTurn() (Breaker, bool) {
	if b.restingTurns > 0 {
		return Breaker{restingTurns: b.restingTurns - 1}, false
	}
	return b, true
}

// After returns the breaker after a call.
func (b Breaker) After(succeeded bool, settings Settings) Breaker {
	switch {
	case succeeded:
		return Breaker{}
	case b.failures+1 >= settings.FailureThreshold:
		return Breaker{restingTurns: settings.CooldownTurns}
	}
	return Breaker{failures: b.failures + 1}
}
