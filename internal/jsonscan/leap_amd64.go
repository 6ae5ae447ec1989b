package jsonscan

// Source code in a log has an escape every few bytes, and a search for each would be most of the work. These two
// leap over the plain cases, 16 bytes at a time. Either may stop anywhere, and its caller deals with what follows.

// leapQuotes returns how many bytes, from data[2] on, hold no quote but those after a single backslash.
//
//go:noescape
func leapQuotes(data []byte) (passed int)

// leapEscapes returns how many bytes hold neither \\ nor \u, and how many backslashes are among them.
//
//go:noescape
func leapEscapes(text []byte) (passed, escapes int)
