//go:build !amd64

package jsonscan

// These leap over nothing, which is slower and gives the same results. See leap_amd64.go.

func leapQuotes([]byte) (passed int) { return 0 }

func leapEscapes([]byte) (passed, escapes int) { return 0, 0 }
