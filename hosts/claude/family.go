package claude

import (
	"encoding/json"
	"slices"

	"pi-auto/hosts/logs"
	"pi-auto/internal/files"
	"pi-auto/transcript"
)

// ties are what a file says of others.
type ties struct {
	// session is the id that a session and its subagents share.
	session string
	// inner are the subagents' threads that lie in this file. For one of those, host is the file.
	inner []*logs.File
	host  *logs.File
}

func tiesOf(file *logs.File) *ties { return file.Ties.(*ties) }

// describe adds what the note beside a subagent's file says. Older versions write none.
func describe(run *transcript.Run, path string) {
	var note struct {
		AgentType, Model string
		ModelNotNamed    bool
	}
	text, _, err := files.ReadIfPresent(logs.RunsFolder(path)+".meta.json", files.MiB)
	if err != nil || json.Unmarshal(text, &note) != nil {
		return
	}
	if run.Named = note.Model != "" && !note.ModelNotNamed; note.AgentType != "" {
		run.Agent = note.AgentType
	}
}

func join(read []*logs.File) []*transcript.Session {
	// Inner threads come last. Where a subagent has a file too, that is the more complete, and counts first.
	all, byID := slices.Clone(read), map[string]*logs.File{}
	for _, file := range read {
		all = append(all, tiesOf(file).inner...)
		if id := tiesOf(file).session; file.Run == nil && id != "" && len(file.Replies) > 0 && byID[id] == nil {
			byID[id] = file
		}
	}
	completeUsage(all)
	sessions := logs.Adopt(all, func(run *logs.File) *logs.File {
		if host := tiesOf(run).host; host != nil {
			return host
		}
		return byID[tiesOf(run).session]
	})
	for _, session := range sessions {
		skipInherited(session)
	}
	// Many files hold only a title or the like.
	return slices.DeleteFunc(sessions, func(s *transcript.Session) bool {
		return len(s.Replies)+len(s.Charges)+len(s.Runs) == 0
	})
}

// completeUsage gives every copy of a reply the largest usage that any has, since the first copy is what counts.
func completeUsage(all []*logs.File) {
	first := map[uint64]*transcript.Reply{}
	var copies [][2]*transcript.Reply
	for _, file := range all {
		for i := range file.Replies {
			reply := &file.Replies[i]
			original := first[reply.Identity]
			if original == nil {
				first[reply.Identity] = reply
				continue
			}
			if copies = append(copies, [2]*transcript.Reply{original, reply}); tokens(reply.Usage) > tokens(original.Usage) {
				original.Usage, original.Bill = reply.Usage, reply.Bill
			}
		}
	}
	for _, pair := range copies {
		pair[1].Usage, pair[1].Bill = pair[0].Usage, pair[0].Bill
	}
}

// skipInherited starts each run after the replies that it took over from the session, as a side question does.
func skipInherited(session *transcript.Session) {
	if len(session.Runs) == 0 {
		return
	}
	own := make(map[uint64]bool, len(session.Replies))
	for i := range session.Replies {
		own[session.Replies[i].Identity] = true
	}
	for _, log := range session.Runs {
		for log.Run.FirstReply < len(log.Replies) && own[log.Replies[log.Run.FirstReply].Identity] {
			log.Run.FirstReply++
		}
	}
}
