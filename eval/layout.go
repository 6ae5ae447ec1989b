package eval

import "pi-auto/transcript"

// A layout turns sessions into steps, and counts each request and charge once.
type layout struct {
	*Replay
	seen map[uint64]struct{}
}

// A spend is the dollars that some logs recorded.
type spend struct{ own, delegated float64 }

func (l *layout) counts(file *transcript.Session, identity uint64, at int64) bool {
	_, repeated := l.seen[identity]
	l.seen[identity] = struct{}{}
	return (!repeated || !file.MayRepeat) && l.options.covers(at)
}

func (l *layout) addSession(session *transcript.Session) {
	logsBefore := len(l.logs)
	delegated := l.addLog(session).delegated
	for _, run := range session.Runs {
		spent := l.addLog(run)
		delegated += spent.delegated - spent.own
	}
	// What is left was spent by runs whose logs are gone, unless it is only rounding.
	if delegated > 1e-9 {
		l.asides = append(l.asides, transcript.Charge{Cost: delegated})
	}
	if len(l.logs) > logsBefore {
		l.sessions++
	}
	if len(l.logs) > logsBefore || !l.options.bounded() {
		l.totals.Sessions++
	}
}

func (l *layout) addLog(file *transcript.Session) (spent spend) {
	log := span{file: file, session: l.sessions, first: len(l.steps)}
	if file.Run != nil {
		log.copied = file.Run.FirstReply
	}
	firstTurn, requestsBefore := len(l.turns), l.totals.Requests
	spent.own = l.addSteps(&log)
	for _, charge := range file.Charges {
		switch {
		case !l.counts(file, charge.Identity, charge.Time):
		case charge.Purpose == transcript.Delegated:
			spent.delegated += charge.Cost
		default:
			spent.own += charge.Cost
			l.asides = append(l.asides, charge)
		}
	}
	if l.totals.Requests == requestsBefore {
		l.steps, l.turns = l.steps[:log.first], l.turns[:firstTurn]
		return spent
	}
	log.launch = l.launchOf(&log)
	l.logs = append(l.logs, log)
	return spent
}

// addSteps returns the bill of those that count.
func (l *layout) addSteps(log *span) (bill float64) {
	at := place{log: int32(len(l.logs)), session: int32(log.session)}
	turnAt := map[int32]int32{}
	for i := log.copied; i < len(log.file.Replies); i++ {
		reply := &log.file.Replies[i]
		index, known := turnAt[reply.Before.TurnLine]
		if !known {
			index = int32(len(l.turns))
			turnAt[reply.Before.TurnLine] = index
			l.turns = append(l.turns, turn{place: at, line: reply.Before.TurnLine})
		}
		s := step{Reply: reply, place: at, turn: index}
		if reply.Usage.Prompt() > 0 {
			l.turns[index].length++
			if s.counts = l.counts(log.file, reply.Identity, reply.Time); s.counts {
				l.count(log, &l.turns[index])
				bill += reply.Bill.Total
			}
		}
		l.steps = append(l.steps, s)
	}
	log.end = len(l.steps)
	return bill
}

func (l *layout) count(log *span, t *turn) {
	l.totals.Requests++
	// A subagent's task is no turn of the user's.
	if t.counted++; t.counted == 1 && t.line > 0 && log.file.Run == nil {
		l.totals.Turns++
	}
}
