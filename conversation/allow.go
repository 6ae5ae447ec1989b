package conversation

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"pi-auto/router/funds"
	"pi-auto/workspace/ledger"
)

// A comma is refused, since 1,500 is a different amount in different countries.
var amountPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\$?(\d{1,6}(?:\.\d*)?|\.\d+)$`)
})

// allow adds dollars to each budget, for this session and its subagents.
func (c *Conversation) allow(amount string) (Steering, error) {
	var dollars float64
	if match := amountPattern().FindStringSubmatch(amount); match != nil {
		dollars, _ = strconv.ParseFloat(match[1], 64) // the pattern has checked it
	}
	if dollars <= 0 {
		problem := "/auto allow takes dollars above 0 and below a million, as in /auto allow 5 or /auto allow 0.50"
		if amount != "" {
			problem += fmt.Sprintf(", not %.40q", amount)
		}
		return Steering{}, errors.New(problem)
	}
	r, err := c.Reload()
	switch {
	case err != nil:
		return Steering{}, err
	case r.Config.Budget == funds.Caps{}:
		return Steering{}, fmt.Errorf(`there is no budget to add to; set "budget" in %s`, c.Workspace.WritablePath())
	case c.Workspace.Session == "":
		return Steering{}, errors.New("there is no session to allow it for")
	}
	entry := ledger.Entry{At: c.Now, Session: c.Workspace.Session, Allowed: dollars}
	if err := c.Workspace.Ledger().Add(entry); err != nil {
		return Steering{}, fmt.Errorf("nothing was allowed: %w", err)
	}
	f := c.Need(r).Funds
	parts := []string{fmt.Sprintf("this session may spend $%.2f more than its budgets", dollars)}
	for _, budget := range f.Budgets {
		parts = append(parts, standing(budget))
	}
	if f.CashStopped() {
		parts = append(parts, "that is not yet enough for cash to go on")
	}
	return Steering{Text: strings.Join(parts, "; ")}, nil
}

// amountsLike completes "allow ". It offers nothing once a digit is typed, as Enter would take the offer.
func amountsLike(typed string) (list []Completion) {
	if word, rest := firstWord(typed); strings.EqualFold(word, allowWord) && rest == "" {
		for _, amount := range []string{"1", "5", "20"} {
			words := allowWord + " " + amount
			list = append(list, Completion{words, words, "add $" + amount + " for this session"})
		}
	}
	return list
}
