package quota

import "time"

// Settings is the "quota" key of the config.
type Settings struct {
	Enabled           bool     `json:"enabled" doc:"Avoid providers and models that are failing or nearly used up."`
	ReserveRatio      *float64 `json:"reserveRatio" min:"0" max:"1" doc:"Cool a plan when its headers show no more than this share left. Unless given, it is 0.05 and spares a window that is on pace."`
	InTurnRetry       bool     `json:"inTurnRetry" doc:"After a provider's failure, finish the turn on a fallback."`
	MaxRetries        int      `json:"maxRetries" min:"0" max:"100" doc:"The most moves to a fallback in a row."`
	DefaultCooldownMs int      `json:"defaultCooldownMs" min:"0" max:"604800000" doc:"How long a cooldown lasts when the provider names no time."`
}

func (s Settings) reserve() float64 {
	if s.ReserveRatio == nil {
		return usualReserve
	}
	return *s.ReserveRatio
}

// waitFor returns the time until a limit resets, or a guess.
func (s Settings) waitFor(l *limit) time.Duration {
	if l.stated {
		return l.wait
	}
	return s.defaultWait()
}

func (s Settings) defaultWait() time.Duration {
	return time.Duration(s.DefaultCooldownMs) * time.Millisecond
}

// FailsOver reports whether a turn may move to a fallback.
func (s Settings) FailsOver() bool { return s.Enabled && s.InTurnRetry && s.MaxRetries > 0 }

const (
	usualReserve    = 0.05
	longestCooldown = 7 * 24 * time.Hour
	longestGuess    = 24 * time.Hour
	// From the default of ten minutes, the sixth failure in a row reaches a day.
	growth = 3
	// A connection is usually back long before a quota is.
	droppedConnectionShare = 10
)

// guessedWait is for a failure that states none, and has come back that many times after a cooldown.
func (s Settings) guessedWait(failure Failure, repeats int) time.Duration {
	wait := s.defaultWait()
	if failure == NoAnswer {
		wait /= droppedConnectionShare
	}
	for ; repeats > 0 && 0 < wait && wait < longestGuess; repeats-- {
		wait = min(wait*growth, longestGuess)
	}
	return wait
}
