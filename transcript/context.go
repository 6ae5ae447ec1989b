package transcript

import (
	"hash/maphash"
	"slices"

	"pi-auto/difficulty"
)

// A size is an amount of context, or a change in it.
type size struct{ chars, images int }

func sizeOf(c difficulty.Content) size { return size{c.Chars, c.Images} }

func (s size) plus(other size) size { return size{s.chars + other.chars, s.images + other.images} }

func (s size) minus(other size) size { return size{s.chars - other.chars, s.images - other.images} }

// content is never negative, even where a damaged file refers to an entry of another branch.
func (s size) content() difficulty.Content {
	return difficulty.Content{Chars: max(s.chars, 0), Images: max(s.images, 0)}
}

// A revision is how compactions and edits have made a branch's context differ from all that was said on it.
// Running totals keep the work for each of them small, however much of the branch it spans.
type revision struct {
	// firstKept is the earliest node that is still in the context.
	firstKept int32
	// change, added to what was said, gives the context.
	change size
	edits  edits
}

// The score looks at no more messages than this.
const recentMessages = 12

// recounted returns the history after n with its context counted from characters alone.
func (n *node) recounted() difficulty.History {
	history := n.after.History.Compacted()
	history.AddMessage(n.said.plus(n.revision.change).content(), false)
	return history
}

// compact rebuilds the history from the summary and the messages that are kept.
// No reported token count holds any longer.
func (t *Tree) compact(e *Event, n *node) {
	firstKept := t.firstKept(e)
	dropped := n.said
	if firstKept <= n.parent {
		dropped = t.node(t.nodes[firstKept].parent).said
	}
	edits := n.revision.edits
	change := sizeOf(e.Size).minus(dropped).plus(edits.from(firstKept))
	n.revision = &revision{firstKept, change, edits}

	history := n.recounted()
	var recent []role
	for at := n.lastMessage; at >= firstKept && len(recent) < recentMessages; {
		recent = append(recent, t.nodes[at].role)
		at = t.node(t.nodes[at].parent).lastMessage
	}
	for _, role := range slices.Backward(recent) {
		history.AddMessage(difficulty.Content{}, role == toolResult)
	}
	n.after.History, n.after.Compacted = history, true
}

func (t *Tree) firstKept(e *Event) int32 {
	if index, found := t.byID[maphash.String(seed, e.Target)]; found {
		return index
	}
	if e.TargetIndex > 0 {
		return int32(min(e.TargetIndex, len(t.nodes)))
	}
	return int32(len(t.nodes))
}

// edit replaces the content of an earlier message, or hides it.
func (t *Tree) edit(e *Event, n *node) {
	index, found := t.byID[maphash.String(seed, e.Target)]
	if !found || !t.nodes[index].isMessage() {
		return
	}
	target, revised := &t.nodes[index], *n.revision
	original := target.said.minus(t.node(target.parent).said)
	change := sizeOf(e.Size).minus(original).minus(revised.edits.at(index))
	revised.edits = revised.edits.with(index, change)
	before := n.recounted()
	n.revision = &revised
	if index < revised.firstKept || change == (size{}) {
		return
	}
	revised.change = revised.change.plus(change)
	after, history := n.recounted(), &n.after.History
	history.SetContextTokens(resized(history.ContextTokens(), before.ContextTokens(), after.ContextTokens()))
	history.HasImage = after.HasImage
	// The cache holds the target only if a later request was answered.
	n.after.Compacted = n.after.Compacted || target.after.LastAnswer != n.after.LastAnswer
}

// resized returns a context's tokens once its estimate from characters has changed. It starts from the
// provider's count, as the estimate alone can be several times too low, for Chinese above all.
func resized(tokens, estimateBefore, estimateAfter int) int {
	if estimateAfter >= estimateBefore {
		return tokens + estimateAfter - estimateBefore
	}
	return int(float64(tokens) * float64(estimateAfter) / float64(estimateBefore))
}
