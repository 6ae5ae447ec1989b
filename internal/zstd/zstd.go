// Package zstd decompresses a Zstandard stream with the standard library's own decoder.
//
// Go has that decoder only for the sections of ELF files, so the stream is presented as one. The usual library,
// klauspost/compress, would be plainer, but it builds checksum tables whenever the program starts, even for a
// command that reads no log.
package zstd

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"math"
)

// Magic opens every stream.
const Magic = "\x28\xb5\x2f\xfd"

// NewReader returns what a stream holds. A match may lie up to 8 MiB back, which covers levels up to 19.
func NewReader(stream io.Reader) (io.Reader, error) {
	file, err := elf.NewFile(&sequence{headers(), stream})
	if err != nil {
		return nil, err
	}
	return file.Sections[0].Open(), nil
}

// headers returns the start of an ELF file with one compressed section, which runs to the file's end.
func headers() []byte {
	const unknownSize = math.MaxInt64 / 2
	fileHeader, sectionHeader := binary.Size(elf.Header64{}), binary.Size(elf.Section64{})
	all := struct {
		elf.Header64
		elf.Section64
		elf.Chdr64
	}{
		elf.Header64{
			Ident:   [16]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
			Version: uint32(elf.EV_CURRENT), Shoff: uint64(fileHeader), Shentsize: uint16(sectionHeader), Shnum: 1,
		},
		elf.Section64{
			Type: uint32(elf.SHT_PROGBITS), Flags: uint64(elf.SHF_COMPRESSED),
			Off: uint64(fileHeader + sectionHeader), Size: unknownSize,
		},
		elf.Chdr64{Type: uint32(elf.COMPRESS_ZSTD), Size: unknownSize},
	}
	var written bytes.Buffer
	_ = binary.Write(&written, binary.LittleEndian, all) // every field has a fixed size
	return written.Bytes()
}

// A sequence is headers, which are read in any order, and then a stream, which is read once from its start.
type sequence struct {
	headers []byte
	stream  io.Reader
}

func (s *sequence) ReadAt(p []byte, offset int64) (int, error) {
	if offset < int64(len(s.headers)) {
		return bytes.NewReader(s.headers).ReadAt(p, offset)
	}
	n, err := io.ReadFull(s.stream, p)
	if err == io.ErrUnexpectedEOF {
		err = io.EOF
	}
	return n, err
}
