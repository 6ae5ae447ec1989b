// Package costs prices tokens: list prices and their tiers, the user's own
// coefficients, and the arithmetic of prompt caches.
package costs

// Rates are US dollars per million tokens.
type Rates struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
}

// A Tier prices the whole of a request whose prompt is larger than its bound.
type Tier struct {
	InputTokensAbove int `json:"inputTokensAbove"`
	Rates
}

// Prices is the cost field of a Pi model.
type Prices struct {
	Rates
	Tiers []Tier `json:"tiers,omitempty"`
	// LongWrites is set where the user asks for the one-hour cache, and the model sells one.
	LongWrites bool `json:"-"`
}

// Usage is the tokens of one request.
type Usage struct {
	Input, CacheRead, CacheWrite, Output int
	// LongWrite is the part of CacheWrite that is kept for an hour, at twice the input price.
	LongWrite int
}

// Prompt returns all the tokens that the model read.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// Listed reports whether these are real prices. Plans list zero and some
// gateways a negative or huge placeholder; none of these means free.
func (r Rates) Listed() bool {
	return Plausible(r.Input) && Plausible(r.Output) && max(r.CacheRead, r.CacheWrite) <= Largest
}

// Blended is the price of a mix of three input tokens to one output token.
func (r Rates) Blended() float64 { return (3*r.Input + r.Output) / 4 }

// Price returns the dollars for u. Cache traffic with no price of its own
// costs as much as other input.
func (r *Rates) Price(u Usage) float64 {
	read, write := r.CacheRead, r.CacheWrite
	if read <= 0 {
		read = r.Input
	}
	if write <= 0 {
		write = r.Input
	}
	prompt := float64(u.Input)*r.Input + float64(u.CacheRead)*read
	prompt += float64(u.CacheWrite-u.LongWrite)*write + float64(u.LongWrite)*2*r.Input
	return (prompt + float64(u.Output)*r.Output) / 1e6
}

// Scaled returns the rates multiplied by factor.
func (r Rates) Scaled(factor float64) Rates {
	return Rates{r.Input * factor, r.Output * factor, r.CacheRead * factor, r.CacheWrite * factor}
}

// Request returns the dollars for one request, in the tier that its prompt falls in.
func (p *Prices) Request(u Usage) float64 {
	rates, bound, prompt := &p.Rates, 0, u.Prompt()
	for i := range p.Tiers {
		if tier := &p.Tiers[i]; prompt > tier.InputTokensAbove && tier.InputTokensAbove >= bound && tier.Listed() {
			rates, bound = &tier.Rates, tier.InputTokensAbove
		}
	}
	return rates.Price(u)
}

// WithBlended returns prices of the same shape whose blended price is blended.
// Unlisted prices have no shape, so every token then costs the same.
func (p *Prices) WithBlended(blended float64) Prices {
	if !p.Listed() {
		return Prices{Input: blended, Output: blended}
	}
	factor := blended / p.Blended()
	scaled := Prices{Rates: p.Scaled(factor)}
	for _, tier := range p.Tiers {
		scaled.Tiers = append(scaled.Tiers, Tier{tier.InputTokensAbove, tier.Scaled(factor)})
	}
	return scaled
}

// Task returns the dollars for the tokens of a typical benchmark task.
func (r *Rates) Task() float64 {
	return r.Price(Usage{CacheRead: 1_500_000, CacheWrite: 80_000, Output: 14_000})
}

// Appetite is how many typical tasks' worth of tokens a model used to run up
// taskCost at these rates. Only the ratio of two appetites has a meaning.
func (r Rates) Appetite(taskCost float64) float64 { return taskCost / r.Task() }
