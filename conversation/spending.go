package conversation

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pi-auto/costs"
	"pi-auto/model"
	"pi-auto/router"
	"pi-auto/router/funds"
	"pi-auto/workspace/ledger"
)

// A Ticket lets one request be sent, and says who pays for it. That is settled beforehand, so the request
// that uses up a plan is still the plan's.
type Ticket struct {
	ID     string    `json:"id"`
	At     time.Time `json:"at"`
	Cash   bool      `json:"cash"`
	OnPlan bool      `json:"onPlan"`
}

// An Admission asks whether a request may be sent to a model, which need not be in the pool.
type Admission struct {
	Model model.Model `json:"model"`
	// Heard is set if the user will see the notices, as they do not a subagent's.
	Heard bool `json:"heard"`
}

// A Receipt is what a request has used.
type Receipt struct {
	Admission
	Ticket Ticket `json:"ticket"`
	// Logged is the agent's own figure, in dollars at the prices that it lists.
	Logged float64     `json:"-"`
	Usage  costs.Usage `json:"-"`
}

// Counts reports whether requests are to pass Admit and Charge. It is not known until the config has been read.
func (c *Conversation) Counts() (counts, known bool) {
	if c.miscount != nil {
		return true, true
	}
	return c.lastGood != nil && c.lastGood.Config.Counts(), c.loaded
}

// Recount reads the config again for a turn that the router has no part in, and that its errors must not end.
func (c *Conversation) Recount() { _, _ = c.Reload() }

// Admit returns a ticket, or a *funds.Stop if the request would cost cash and none may be spent.
func (c *Conversation) Admit(q *Admission) (Ticket, error) {
	r, e, err := c.payee(&q.Model)
	if err != nil {
		return Ticket{}, err
	}
	if r.Config.Counts() {
		c.Workspace.Ledger().Prepare(c.Now)
	}
	need := c.Need(r)
	if c.miscount != nil && need.IsCash(e) {
		return Ticket{}, &funds.Stop{Fault: c.miscount}
	}
	if err := need.Afford(e); err != nil {
		return Ticket{}, err
	}
	return Ticket{ID: rand.Text()[:12], At: c.Now, Cash: need.IsCash(e), OnPlan: need.OnPlan(e)}, nil
}

// Reissue says afresh who pays for a ticket, when only its answer has shown whether there is a plan.
func (c *Conversation) Reissue(ticket *Ticket, m model.Model) {
	if r, e, err := c.payee(&m); err == nil {
		need := c.Need(r)
		ticket.Cash, ticket.OnPlan = need.IsCash(e), need.OnPlan(e)
	}
}

// Charge records what a request has used. The same ticket counts once.
func (c *Conversation) Charge(q *Receipt) error {
	r, e, err := c.payee(&q.Model)
	if counts, _ := c.Counts(); err != nil || !counts {
		return err
	}
	entry := ledger.Entry{ID: q.Ticket.ID, At: q.Ticket.At.In(c.Now.Location())}
	plan := c.Workspace.Account.PlanOf(e.Model.Provider)
	allowance := r.Config.Plans[plan].Allowance
	switch {
	case q.Ticket.Cash:
		entry.Session, entry.Cash = c.Workspace.Session, e.Paid(q.Logged, q.Usage, entry.At)
	case q.Ticket.OnPlan && len(allowance) > 0:
		entry.Plan, entry.Windows, entry.Listed = plan, slices.Sorted(maps.Keys(allowance)), q.Logged
		// Several plans list their models at no price.
		if !e.Model.Cost.Listed() {
			entry.Listed = e.Prices.Request(q.Usage)
		}
	}
	if entry.Cash+entry.Listed <= 0 {
		return nil
	}
	if err := c.Workspace.Ledger().Charge(entry); err != nil {
		c.NoticeOnce("a charge is not yet recorded, and is lost if this session ends first: " + err.Error())
	} else if q.Heard && entry.Cash > 0 {
		c.warnOfBudgets(&r.Config.Settings, entry.Cash)
	}
	return nil
}

// payee returns a model as the user's settings price it. While the config is broken, the last good one stands in.
func (c *Conversation) payee(m *model.Model) (*router.Router, *router.Endpoint, error) {
	if c.router == nil {
		c.Recount()
	}
	config := router.DefaultConfig()
	if r := c.lastGood; r != nil {
		if e := r.Endpoint(m.Key()); e != nil {
			return r, e, nil
		}
		config = r.Config
	}
	library, _ := c.Workspace.Library() // if that fails, so has the config
	r, err := router.New(config, []model.Model{*m}, library)
	if err != nil {
		return nil, nil, err
	}
	if len(r.Endpoints) == 0 {
		return nil, nil, errors.New("a virtual model has no price")
	}
	return r, r.Endpoints[0], nil
}

// warnOfBudgets tells the user of each budget that nears its end, unless some process has done so in this period.
// It also tells of one that the latest charge has used up, as work may now move to a weaker model.
func (c *Conversation) warnOfBudgets(settings *funds.Settings, charged float64) {
	store, session := c.Workspace.Ledger(), c.Workspace.Session
	book, err := store.Read()
	if err != nil {
		return
	}
	for _, period := range funds.Periods {
		limit, set := settings.Budget.Of(period)
		if !set {
			continue
		}
		budget := book.Budget(period, limit, session, c.Now)
		before := funds.Budget{Limit: budget.Limit, Spent: budget.Spent - charged}
		switch {
		case budget.Used() >= 1 && before.Used() < 1:
			c.notice(standing(budget) + "; no more cash is spent, unless you run /auto allow USD")
		case budget.Used() < 1 && budget.Warns() && !book.Warned(period, session, c.Now):
			c.notice(standing(budget) + "; cash now counts as dearer, and stops at the limit")
		default:
			continue
		}
		// At worst the user is told again.
		_ = store.Add(ledger.Entry{At: c.Now, Session: session, Warned: period.String()})
	}
}

func standing(b funds.Budget) string {
	return fmt.Sprintf("$%.2f of the %s's $%.2f is spent", b.Spent, b.Period, b.Limit)
}

// refusalPrefix starts every error that pi-auto itself ends a request with.
const refusalPrefix = "pi-auto"

// isOwnRefusal reports whether a request failed before it left, which says nothing of its provider.
func isOwnRefusal(errorText string) bool { return strings.HasPrefix(errorText, refusalPrefix) }
