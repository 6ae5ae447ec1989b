package transcript

// A Purpose says what a charge paid for.
type Purpose uint8

// The purposes.
const (
	// Aside is a compaction or a side call.
	Aside Purpose = iota
	// Delegated repeats the spend of subagents, which have logs of their own.
	Delegated
)

// A Charge is spend other than a reply.
type Charge struct {
	Cost     float64
	Time     int64
	Identity uint64
	Purpose  Purpose
}

func (t *Tree) addCharge(e *Event) {
	if e.Bill.Total > 0 {
		t.Charges = append(t.Charges, Charge{Cost: e.Bill.Total, Time: e.Time, Identity: e.Identity, Purpose: e.Purpose})
	}
}
