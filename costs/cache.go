package costs

import "time"

// A Cache is what one provider's prompt cache last saw of a conversation.
type Cache struct {
	Tokens int
	// At is in Unix milliseconds, as Pi records it.
	At int64
	// Long is set if the provider has reported keeping it for the longer of its two lifetimes.
	Long bool
}

// Warm reports whether the cache still holds anything at now.
func (c Cache) Warm(now int64, lifetime time.Duration) bool {
	return c.Tokens > 0 && now-c.At <= lifetime.Milliseconds()
}

// Hit returns how many of a prompt's tokens are expected to be cached at now.
func (c Cache) Hit(prompt int, now int64, lifetime time.Duration) int {
	if !c.Warm(now, lifetime) {
		return 0
	}
	return min(prompt, c.Tokens)
}

// Cached is the usage of a request that finds hit tokens cached and writes the rest.
func Cached(prompt, hit, output int) Usage {
	return Usage{CacheRead: hit, CacheWrite: prompt - hit, Output: output}
}

// KeptLong returns the usage with all its writes going to the one-hour cache.
func (u Usage) KeptLong() Usage {
	u.LongWrite = u.CacheWrite
	return u
}

// The means of recorded turns.
const (
	RequestsPerTurn  = 10
	outputPerRequest = 400
	// growthPerRequest is that of contexts under 20,000 tokens. In larger ones it is less, and matters less.
	growthPerRequest = 3000
)

// Turn returns the expected dollars for a turn whose first request finds hit tokens cached, and whose context
// stays as it is.
func (p *Prices) Turn(prompt, hit int) float64 { return p.turn(prompt, hit, 0) }

// GrowingTurn is Turn with the tokens that its tools bring in. They are most of the bill while a context is small.
func (p *Prices) GrowingTurn(prompt, hit int) float64 { return p.turn(prompt, hit, growthPerRequest) }

func (p *Prices) turn(prompt, hit, growth int) float64 {
	// The later requests average out at the middle one.
	middle := prompt + RequestsPerTurn/2*growth
	first, later := Cached(prompt, hit, outputPerRequest), Cached(middle, middle-growth, outputPerRequest)
	if p.LongWrites {
		first, later = first.KeptLong(), later.KeptLong()
	}
	return p.Request(first) + (RequestsPerTurn-1)*p.Request(later)
}
