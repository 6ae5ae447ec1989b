package transcript

import "slices"

// TriesSince returns every try of the turn that ran from start to end: those that were turned down before it,
// then each model and level that answered in it.
func TriesSince(start, end *Moment, replies []Reply) []Try {
	var own []Try
	for at := end.LastAnswer; at > start.LastAnswer; at = replies[at].Before.LastAnswer {
		try := Try{Model: replies[at].Model.Value(), Level: replies[at].Level}
		if !slices.Contains(own, try) && !slices.Contains(start.Rejected, try) {
			own = append(own, try)
		}
	}
	slices.Reverse(own)
	return slices.Concat(start.Rejected, own)
}
