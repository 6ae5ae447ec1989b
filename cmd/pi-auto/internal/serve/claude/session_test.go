package claude

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	host "pi-auto/hosts/claude"
	"pi-auto/hosts/pi"
	"pi-auto/internal/testkit"
	"pi-auto/router/funds"
	"pi-auto/router/quota"
	"pi-auto/test/madeup"
	"pi-auto/workspace"
)

const own, workhorse = "claude-sonnet-5", "claude-opus-5-6"

func homeWith(t *testing.T, config string) workspace.Workspace {
	folder := pi.Folder{Dir: t.TempDir()}
	testkit.Write(t, folder.Path("model-router.json"), config)
	return workspace.Workspace{Folder: folder}
}

func open(w workspace.Workspace, id string, kept Kept) *Session {
	s := At(nil, w, &Place{Session: id, SessionModel: own, Kept: kept})
	s.Now = madeup.Morning
	return s
}

func fiveHours(percent float64) []host.RateLimit {
	return []host.RateLimit{{Kind: "five_hour", PercentUsed: percent, ResetsAt: madeup.Morning.Add(4 * time.Hour)}}
}

// turn makes one request of 100,000 uncached tokens, whose answer shows those limits.
func turn(t *testing.T, s *Session, limits []host.RateLimit) Direction {
	t.Helper()
	d, err := s.Step(&Step{Model: own, First: true, Prompt: "go"})
	testkit.Check(t, err)
	if d.Stop == "" {
		usage := &host.Usage{Model: d.Model, Input: 100_000}
		_, err = s.Heard(&Answer{Ticket: *d.Ticket, Usage: usage, Unpaid: 0.4, RateLimits: limits})
		testkit.Check(t, err)
	}
	s.Now = s.Now.Add(time.Second)
	return d
}

func piFunds(t *testing.T, w workspace.Workspace) *funds.Funds {
	settings, err := w.Settings()
	testkit.Check(t, err)
	return w.Funds(&settings.Config.Settings, madeup.Morning.Add(time.Minute))
}

func TestASubscriptionIsPacedAndNeverCharged(t *testing.T) {
	w := homeWith(t, `{"budget": {"day": 0.01}}`)
	s := open(w, "a", Kept{})
	testkit.Equal(t, workhorse, turn(t, s, fiveHours(10)).Model)
	testkit.Equal(t, workhorse, turn(t, s, fiveHours(80)).Model)
	// Another session knows the reading before its first answer.
	other := open(w, "b", Kept{})
	d := turn(t, other, fiveHours(80))
	testkit.Mentions(t, *d.Status, d.Model, "plan 5h 80%")
	testkit.Mentions(t, fmt.Sprint(other.TakeNotices()), d.Model, "in place of anthropic/"+workhorse, "ahead of pace")
	f := piFunds(t, w)
	testkit.Equal(t, []any{0.0, "claude-code", 1}, []any{f.Budgets[0].Spent, f.Plans[0].Provider, len(f.Plans)})
}

func TestAnotherAgentsPlanOrSessionDoesNotPayForAnAPIKey(t *testing.T) {
	w := homeWith(t, `{"budget": {"day": 0.01}, "plans": {"anthropic": true}}`)
	subscribed, metered := open(w, "a", Kept{}), open(w, "b", Kept{})
	turn(t, subscribed, fiveHours(10))
	testkit.Equal(t, "", turn(t, metered, []host.RateLimit{{Kind: "spend_limit", PercentUsed: 1}}).Stop)
	testkit.Equal(t, "", turn(t, subscribed, fiveHours(11)).Stop)
	testkit.Mentions(t, turn(t, metered, nil).Stop, "budget is spent")
}

func TestAnAPIKeyIsCashWhateverIsDeclaredAndWhateverTheModel(t *testing.T) {
	s := open(homeWith(t, `{"budget": {"month": 0}, "plans": {"claude-code": true}}`), "a", Kept{})
	testkit.Equal(t, "", turn(t, s, nil).Stop)
	testkit.Mentions(t, fmt.Sprint(s.TakeNotices()), "counts as cash")
	testkit.Mentions(t, turn(t, s, nil).Stop, "$0.40 of $0.00")

	s = At(nil, homeWith(t, `{"budget": {"day": 0}}`), &Place{Session: "a", SessionModel: "my-gateways"})
	d, err := s.Step(&Step{Model: "my-gateways", First: true})
	testkit.Check(t, err)
	testkit.Mentions(t, d.Stop, "budget is spent", "claude-code")
}

func TestASideCallIsChargedBeforeTheNextRequestIsAdmitted(t *testing.T) {
	s := open(homeWith(t, `{"budget": {"day": 0.5}}`), "a", Kept{})
	turn(t, s, nil)
	d, err := s.Step(&Step{Model: own, First: true, Unpaid: 0.2})
	testkit.Check(t, err)
	testkit.Mentions(t, d.Stop, "$0.60 of $0.50")
	testkit.Equal(t, true, d.Paid)
}

func TestOverageIsToldOnce(t *testing.T) {
	s := open(homeWith(t, `{}`), "a", Kept{})
	for range 4 {
		turn(t, s, fiveHours(100))
	}
	notices := s.TakeNotices()
	testkit.Equal(t, 1, len(notices))
	testkit.Mentions(t, notices[0], "billed as extra usage")
}

func TestAModelThatFailedIsBackAfterTenMinutes(t *testing.T) {
	s := open(homeWith(t, `{}`), "a", Kept{})
	_, err := s.Heard(&Answer{Failed: workhorse, Usage: &host.Usage{Model: own}})
	testkit.Check(t, err)
	if d := turn(t, s, nil); d.Model == workhorse {
		t.Error("it is asked again at once")
	}
	s.Now = s.Now.Add(time.Hour)
	testkit.Equal(t, workhorse, turn(t, s, nil).Model)
}

func TestPisCooldownsDoNotApply(t *testing.T) {
	w := homeWith(t, `{}`)
	cooldown := quota.Cooldown{Target: keyOf(workhorse), Since: madeup.Morning, Until: madeup.Morning.Add(time.Hour)}
	testkit.Check(t, w.Quota().Update(func(m *quota.Memory) { m.Cooldowns = m.Cooldowns.With(cooldown) }))
	testkit.Equal(t, workhorse, turn(t, open(w, "a", Kept{}), nil).Model)
}

func TestWhatVersionOneKeptStillHolds(t *testing.T) {
	for stored, want := range map[string]string{
		`{"version": 1, "hold": {"model": "anthropic/claude-opus-4-8", "thinkingLevel": "low"}}`: "claude-opus-4-8 low",
		`{"version": 1, "hold": {"pin": "@ultra"}}`:                                              "claude-fable-5-2 high",
		`{"version": 1, "off": true}`:                                                            " ",
	} {
		var kept Kept
		testkit.Check(t, json.Unmarshal([]byte(stored), &kept))
		d := turn(t, open(homeWith(t, `{}`), "a", kept), nil)
		testkit.Equal(t, want, fmt.Sprint(d.Model, " ", d.Effort))
	}
}
