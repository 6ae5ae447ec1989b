package codex

import (
	"cmp"
	"hash/maphash"
	"slices"

	"pi-auto/hosts/logs"
	"pi-auto/transcript"
)

// ties are what a file says of others.
type ties struct {
	header
	// prints are those of all its records and counts, copies included.
	prints []uint64
}

func tiesOf(file *logs.File) *ties { return file.Ties.(*ties) }

func join(files []*logs.File) []*transcript.Session {
	// One thread can have several files, such as one that is compressed and one that is not.
	byID := map[string][]*logs.File{}
	for _, file := range files {
		if id := tiesOf(file).id; id != "" {
			byID[id] = append(byID[id], file)
		}
	}
	markReplays(files, byID)
	for _, file := range files {
		identify(file)
	}
	return logs.Adopt(files, func(run *logs.File) *logs.File {
		if parents := byID[cmp.Or(tiesOf(run).parent, tiesOf(run).forkedFrom)]; len(parents) > 0 {
			return parents[0]
		}
		return nil
	})
}

// markReplays finds what each fork has copied from its parent. If the parent's log is gone, the first fork
// keeps its copies, as the only trace of those requests, and stands in for the parent.
func markReplays(files []*logs.File, byID map[string][]*logs.File) {
	printsOf := map[string]map[uint64]bool{}
	for _, fork := range files {
		parent := tiesOf(fork).forkedFrom
		if parent == "" || parent == tiesOf(fork).id {
			continue
		}
		if printsOf[parent] == nil {
			printsOf[parent] = map[uint64]bool{}
			addPrints(printsOf[parent], byID[parent]...)
		}
		dropCopies(fork, printsOf[parent])
		if len(byID[parent]) == 0 {
			addPrints(printsOf[parent], fork)
		}
	}
}

func addPrints(set map[uint64]bool, files ...*logs.File) {
	for _, file := range files {
		for _, mark := range tiesOf(file).prints {
			set[mark] = true
		}
	}
}

func dropCopies(fork *logs.File, copied map[uint64]bool) {
	for i := range fork.Replies {
		reply := &fork.Replies[i]
		if reply.Copy = copied[reply.Identity]; reply.Copy && fork.Run != nil && fork.Run.FirstReply == i {
			fork.Run.FirstReply++
		}
	}
	fork.Charges = slices.DeleteFunc(fork.Charges, func(c transcript.Charge) bool { return copied[c.Identity] })
}

// identify turns prints into identities. Two threads that are not related can have the very same counts.
func identify(file *logs.File) {
	thread := maphash.String(seed, cmp.Or(tiesOf(file).id, file.Path))
	own := func(mark uint64) uint64 { return maphash.Comparable(seed, [2]uint64{thread, mark}) }
	for i := range file.Replies {
		file.Replies[i].Identity = own(file.Replies[i].Identity)
	}
	for i := range file.Charges {
		file.Charges[i].Identity = own(file.Charges[i].Identity)
	}
}
