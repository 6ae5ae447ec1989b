package conversation

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pi-auto/costs"
	"pi-auto/hosts/pi"
	"pi-auto/internal/testkit"
	"pi-auto/model"
	"pi-auto/router/funds"
	"pi-auto/test/madeup"
	"pi-auto/workspace"
)

var (
	small = madeup.Pool()[0]
	top   = madeup.Pool()[3]
)

// A payer is a conversation with some settings of money.
type payer struct {
	*Conversation
	t *testing.T
}

func newPayer(t *testing.T, settings string) payer {
	p := payer{New(workspace.Workspace{Folder: pi.Folder{Dir: t.TempDir()}}), t}
	p.configure(settings)
	return p.beside("a")
}

func (p payer) configure(settings string) {
	testkit.Write(p.t, p.Workspace.WritablePath(), strings.Replace(madeup.Config, "{", "{"+settings+",", 1))
	p.Recount()
}

// beside starts another process of the same user.
func (p payer) beside(session string) payer {
	c := New(workspace.Workspace{Folder: p.Workspace.Folder, Session: session})
	c.Now = madeup.Morning
	c.Open("", false, madeup.Pool())
	return payer{c, p.t}
}

// spend makes a request of a million tokens that the agent logs at that price, and returns the notices.
func (p payer) spend(m model.Model, logged float64) string {
	p.t.Helper()
	admission := Admission{Model: m, Heard: true}
	ticket, err := p.Admit(&admission)
	testkit.Check(p.t, err)
	testkit.Check(p.t, p.Charge(&Receipt{admission, ticket, logged, costs.Usage{Input: 1e6}}))
	return strings.Join(p.TakeNotices(), "\n")
}

func (p payer) refuses(m model.Model, parts ...string) {
	p.t.Helper()
	_, err := p.Admit(&Admission{Model: m})
	testkit.Fails(p.t, err, parts...)
}

func (p payer) funds() *funds.Funds {
	r, err := p.Reload()
	testkit.Check(p.t, err)
	return p.Need(r).Funds
}

func (p payer) ledgerPath() string { return p.Workspace.Folder.Path("pi-auto", "ledger.jsonl") }

func TestNothingIsCountedWithoutABudgetOrAnAllowance(t *testing.T) {
	p := newPayer(t, `"plans": {"acme": true}`)
	p.spend(top, 3)
	if _, err := os.Stat(filepath.Dir(p.ledgerPath())); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("something was stored: %v", err)
	}
}

func TestASpentBudgetStopsOnlyCash(t *testing.T) {
	p := newPayer(t, `"budget": {"day": 2}, "plans": {"acme": true}`)
	p.spend(top, 2)
	other := p.beside("b")
	other.refuses(top, "the day's budget is spent: $2.00 of $2.00", "/auto allow")
	other.refuses(madeup.Model("outside", "the-pool", 1, 1, 1000), "is spent")
	other.spend(small, 5)
	other.spend(madeup.Model("local", "free", 0, 0, 1000), 0)
	routing, err := other.Route(&TurnQuery{Pin: "@ultra"})
	testkit.Check(t, err)
	testkit.Equal(t, "acme/mid", routing.Model)
	testkit.Equal(t, 2.0, other.funds().Budgets[0].Spent)
	other.Now = other.Now.Add(24 * time.Hour)
	other.spend(top, 1)
}

func TestCashIsCountedAtTheUsersOwnPrices(t *testing.T) {
	p := newPayer(t, `"log": false`)
	const config = `{"budget": {"session": 9}, "modelOverrides": {"orbit/*": {"costCoef": 0.5}}}`
	testkit.Write(t, p.Workspace.WritablePath(), config)
	p.spend(top, 4)
	testkit.Equal(t, 2.0, p.beside("a").funds().Budgets[0].Spent)
	testkit.Equal(t, 0.0, p.beside("b").funds().Budgets[0].Spent)
}

func TestAnAllowanceIsCountedAndWhatGoesBeyondItIsCash(t *testing.T) {
	p := newPayer(t, `"budget": {"day": 9}, "plans": {"acme": {"allowance": {"7d": 40, "5h": 4}}}`)
	p.spend(small, 4)
	p.spend(small, 1)
	testkit.Equal(t, &funds.Funds{
		Budgets: []funds.Budget{{Period: funds.Day, Limit: 9, Spent: 1}},
		Plans: []funds.Plan{{Provider: "acme", Windows: []funds.Window{
			{Length: 5 * time.Hour, Used: 1, ResetsAt: p.Now.Add(5 * time.Hour)},
			{Length: 168 * time.Hour, Used: 0.1, ResetsAt: p.Now.Add(168 * time.Hour)},
		}}},
	}, p.beside("b").funds())
}

func TestAPlanThatListsNoPriceIsCountedAtTheMakers(t *testing.T) {
	p := newPayer(t, `"plans": {"flat": {"allowance": {"5h": 10}}}`)
	p.spend(madeup.Model("flat", "claude-haiku-4-5", 0, 0, 1000), 0)
	testkit.Near(t, 0.1, p.funds().Plans[0].Windows[0].Used)
}

func TestTheWarningComesOnceInEachPeriod(t *testing.T) {
	p := newPayer(t, `"budget": {"day": 10}`)
	testkit.Equal(t, "", p.spend(top, 7.9))
	testkit.Mentions(t, p.spend(top, 0.1), "$8.00 of the day's $10.00 is spent")
	testkit.Equal(t, "", p.spend(top, 0.1)+p.beside("b").spend(top, 0.1))
	testkit.Mentions(t, p.spend(top, 2), "$10.20 of the day's $10.00 is spent; no more cash")
	p.Now = p.Now.Add(24 * time.Hour)
	testkit.Mentions(t, p.spend(top, 9), "$9.00 of the day's $10.00 is spent")
}

func TestAllowAddsForOneSession(t *testing.T) {
	p := newPayer(t, `"budget": {"week": 0}`)
	p.refuses(top, "$0.00 of $0.00")
	for _, words := range []string{"", "0", "-1", "five", "1,500", "1e3", "NaN", "5 now", "1000000"} {
		_, err := p.Steer(&SteerQuery{Words: "allow " + words})
		testkit.Fails(t, err, "as in /auto allow 5")
	}
	steering, err := p.Steer(&SteerQuery{Words: "Allow $2.50"})
	testkit.Check(t, err)
	testkit.Mentions(t, steering.Text, "$0.00 of the week's $2.50")
	p.beside("b").refuses(top)
	p.beside("a").spend(top, 4)
	steering, _ = p.Steer(&SteerQuery{Words: "allow 1"})
	testkit.Mentions(t, steering.Text, "not yet enough")

	testkit.Equal(t, "allow", p.Completions("allo")[0].Value)
	testkit.Equal(t, "allow 5", p.Completions("allow ")[1].Value)
	testkit.Equal(t, 0, len(p.Completions("allow 2")))
	p.configure(`"log": false`)
	_, err = p.Steer(&SteerQuery{Words: "allow 1"})
	testkit.Fails(t, err, "no budget")
}

func TestADamagedLedgerOrConfigStopsCash(t *testing.T) {
	p := newPayer(t, `"budget": {"day": 9}, "plans": {"acme": true}`)
	testkit.Write(t, p.ledgerPath(), "{")
	p.refuses(top, "cannot be counted", "ledger.jsonl:1")
	p.spend(small, 1)
	testkit.Check(t, os.Remove(p.ledgerPath()))
	p.spend(top, 1)

	p.configure(`"budget": {"day": "9"}`)
	p.spend(small, 1)
	p.beside("b").refuses(top, "cannot be counted", "budget.day")
	p.configure(`"log": 1`)
	p.beside("b").spend(top, 1)
}

func TestAnUntrustedProjectCanOnlyLowerABudget(t *testing.T) {
	p, project := newPayer(t, `"budget": {"day": 2, "week": 9, "month": 30}`), t.TempDir()
	testkit.Write(t, filepath.Join(project, ".pi", "model-router.json"), `{
		"budget": {"session": 1, "day": 50, "week": 3},
		"plans": {"orbit": true}, "modelOverrides": {"orbit/top": {"priceBlended": 0}}}`)
	p.Open(project, false, madeup.Pool())
	testkit.Mentions(t, p.spend(top, 0.5), "lowers your budget")
	want := &funds.Funds{}
	for period, limit := range []float64{1, 2, 3, 30} {
		want.Budgets = append(want.Budgets, funds.Budget{Period: funds.Period(period), Limit: limit, Spent: 0.5})
	}
	testkit.Equal(t, want, p.funds())
	for _, text := range []string{`{"budget": null}`, `{"budget": {"day": null}}`, `{"budget": {"day": -1}}`} {
		testkit.Write(t, filepath.Join(project, ".pi", "model-router.json"), text)
		testkit.Equal(t, 2.0, p.funds().Budgets[0].Limit)
	}
}
