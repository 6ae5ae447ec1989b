package transcript

// edits holds, by node, how much a message has been changed. It is a binary tree of sums that is never
// changed in place, so that branches share it. The zero value has no edits.
type edits struct {
	root *editSum
	// span is the power of two below which root covers every node.
	span int32
}

type editSum struct {
	total  size
	halves [2]*editSum
}

// with returns the edits with a further change to one node.
func (e edits) with(index int32, change size) edits {
	for e.span = max(e.span, 1); e.span <= index; e.span *= 2 {
		e.root = &editSum{e.root.value().total, [2]*editSum{e.root}}
	}
	e.root = e.root.with(index, e.span, change)
	return e
}

func (s *editSum) with(index, span int32, change size) *editSum {
	changed := s.value()
	changed.total = changed.total.plus(change)
	if half := span / 2; half > 0 {
		changed.halves[index/half] = changed.halves[index/half].with(index%half, half, change)
	}
	return &changed
}

// from returns the sum of the changes to a node and all later ones.
func (e edits) from(index int32) (total size) {
	if index >= e.span {
		return size{}
	}
	sum := e.root.value()
	for half := e.span / 2; half > 0; half /= 2 {
		if index < half {
			total = total.plus(sum.halves[1].value().total)
		}
		sum, index = sum.halves[index/half].value(), index%half
	}
	return total.plus(sum.total)
}

// at returns the change to one node.
func (e edits) at(index int32) size { return e.from(index).minus(e.from(index + 1)) }

func (s *editSum) value() editSum {
	if s == nil {
		return editSum{}
	}
	return *s
}
