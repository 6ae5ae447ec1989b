package transcript

import "pi-auto/costs"

// A Purpose says what a charge paid for.
type Purpose uint8

// The purposes.
const (
	// Aside is a compaction or a side call.
	Aside Purpose = iota
	// Delegated repeats the spend of subagents, which have logs of their own.
	Delegated
	// Refresh repeats the latest request, to keep its prompt cached.
	Refresh
)

// A Charge is spend other than a reply.
type Charge struct {
	Cost     float64
	Time     int64
	Identity uint64
	Purpose  Purpose
	// Model is "provider/id". Where the log names none, it is the one that answered last, if any has.
	Model string
	Usage costs.Usage
	// After is the index of the answer before it, or -1.
	After int32
}

func (t *Tree) addCharge(e *Event, at *Moment) {
	if e.Purpose == Refresh {
		at.RefreshedAt = e.Time
	} else if e.Bill.Total <= 0 && e.Usage == (costs.Usage{}) {
		return
	}
	charge := Charge{
		Cost: e.Bill.Total, Time: e.Time, Identity: e.Identity, Purpose: e.Purpose, Model: e.Model, Usage: e.Usage,
		After: at.LastAnswer,
	}
	if charge.Model == "" && at.LastAnswer >= 0 {
		charge.Model = t.Replies[at.LastAnswer].Model.Value()
	}
	t.Charges = append(t.Charges, charge)
}
