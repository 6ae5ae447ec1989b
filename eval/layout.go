package eval

import "pi-auto/transcript"

// A layout turns sessions into steps, and counts each request and charge once.
type layout struct {
	*Replay
	counter *transcript.Counter
}

func (l *layout) addSession(session *transcript.Session) {
	logsBefore := len(l.logs)
	l.addLog(session, session)
	for _, run := range session.Runs {
		l.addLog(session, run)
	}
	if rest, found := l.counter.Unlogged(); found {
		l.asides = append(l.asides, rest)
	}
	if len(l.logs) > logsBefore {
		l.sessions++
	}
	if len(l.logs) > logsBefore || !l.options.bounded() {
		l.totals.Sessions++
	}
}

func (l *layout) addLog(session, file *transcript.Session) {
	log := span{file: file, session: l.sessions, first: len(l.steps)}
	if file.Run != nil {
		log.copied = file.Run.FirstReply
	}
	firstTurn, requestsBefore := len(l.turns), l.totals.Requests
	l.addSteps(session, &log)
	l.asides = append(l.asides, l.counter.Charges(session, file)...)
	if l.totals.Requests == requestsBefore {
		l.steps, l.turns = l.steps[:log.first], l.turns[:firstTurn]
		return
	}
	log.launch = l.launchOf(&log)
	l.logs = append(l.logs, log)
}

func (l *layout) addSteps(session *transcript.Session, log *span) {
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
			if s.counts = l.counter.Reply(session, log.file, reply); s.counts {
				l.count(log, &l.turns[index])
			}
		}
		l.steps = append(l.steps, s)
	}
	log.end = len(l.steps)
}

func (l *layout) count(log *span, t *turn) {
	l.totals.Requests++
	// A subagent's task is no turn of the user's.
	if t.counted++; t.counted == 1 && t.line > 0 && log.file.Run == nil {
		l.totals.Turns++
	}
}
