package quota

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"pi-auto/pi/catalog"
)

// A Fault is a failed answer, read for whom to avoid and for how long.
type Fault struct {
	// Model is "provider/id".
	Model   string
	Failure Failure
	// Status is 0 when the failure had none.
	Status int

	target string
	// wait counts only when it is stated.
	wait   time.Duration
	stated bool
	// mayBeShared is set when nothing says whether the provider's other models have the same trouble.
	mayBeShared bool
}

// Reason returns the fault in our own words. A provider's can quote the prompt.
func (f *Fault) Reason() string {
	if f.Status < 400 {
		return string(f.Failure)
	}
	return fmt.Sprintf("%s (%d)", f.Failure, f.Status)
}

// Provider returns the provider of the model that failed.
func (f *Fault) Provider() string { return providerOf(f.Model) }

func providerOf(model string) string {
	provider, _, _ := strings.Cut(model, "/")
	return provider
}

// certain reports whether the fault is the provider's, whatever other models make of the same request.
func (f *Fault) certain() bool { return f.Failure.isLimit() || f.stated }

// kind is the same for the answers that one bad request, or one broken network, gets from any provider.
func (f *Fault) kind() string {
	switch {
	case mayQuote(f.Status):
		return "bad request"
	case f.Status >= 500:
		return "server"
	case f.Status < 400:
		return "no status"
	}
	return f.Reason()
}

// FaultIn reads an answer. Its Failure is None if the request succeeded.
func (s Settings) FaultIn(a *Answer, now time.Time) Fault {
	fault := Fault{Model: a.Model, Failure: a.Failure(), Status: a.status(), target: a.Model}
	if fault.Failure == None {
		return fault
	}
	h, text := a.allHeaders(), a.ownWords(fault.Status)
	named := targetNamedIn(text, a.Model)
	if fault.wait, fault.stated = h.retryAfter(now); !fault.stated && !mayQuote(fault.Status) {
		fault.wait, fault.stated = waitInText(text, now)
	}
	// Resets come with every answer, and say nothing of when an outage ends.
	if !fault.Failure.isLimit() || mayQuote(fault.Status) {
		fault.mayBeShared = named == "" && !fault.Failure.isLimit()
		return fault
	}

	low := h.limits(a.Model, now).low(s.reserve())
	switch fault.target = cmp.Or(named, h.narrowedTarget(a.Model, low)); {
	case fault.target != "":
	case fault.Failure == RateLimit && catalog.IsGateway(fault.Provider()):
		fault.target = a.Model
	default:
		fault.target = fault.Provider()
	}
	if !fault.stated {
		fault.wait, fault.stated = low.lastReset(a.Model)
	}
	if !fault.stated {
		fault.wait, fault.stated = h.soonestReset(s.defaultWait(), now)
	}
	return fault
}
