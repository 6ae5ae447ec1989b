package zstd

import (
	"bytes"
	"fmt"
	"io"
	"testing"
	"testing/iotest"

	other "github.com/klauspost/compress/zstd"

	"pi-auto/internal/testkit"
)

func unpack(t *testing.T, packed []byte) ([]byte, error) {
	t.Helper()
	reader, err := NewReader(iotest.HalfReader(bytes.NewReader(packed)))
	testkit.Check(t, err)
	return io.ReadAll(reader)
}

func TestAnotherEncodersFramesAreReadAndDamageIsAnError(t *testing.T) {
	var plain []byte
	for i := range 100_000 {
		plain = fmt.Appendln(plain, "line", i*i)
	}
	encoder, err := other.NewWriter(nil)
	testkit.Check(t, err)
	frame := encoder.EncodeAll(plain, nil)

	got, err := unpack(t, bytes.Repeat(frame, 2))
	testkit.Check(t, err)
	testkit.Equal(t, true, bytes.Equal(bytes.Repeat(plain, 2), got))

	got, err = unpack(t, frame[:len(frame)/2])
	testkit.Fails(t, err, "unexpected EOF")
	testkit.Equal(t, true, len(got) > 0 && bytes.HasPrefix(plain, got))

	frame[len(frame)-1]++
	_, err = unpack(t, frame)
	testkit.Fails(t, err, "checksum")
}
