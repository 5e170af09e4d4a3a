package outfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
)

// pngHeaderBytes is the length of a PNG's signature and of the IHDR chunk that must follow it.
const pngHeaderBytes = 33

// pngMark is the text chunk that tells our screenshots from a user's own pictures.
var pngMark = pngChunk("tEXt", "Software\x00clonegate")

func pngChunk(kind, data string) []byte {
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(data)))
	chunk = append(chunk, kind+data...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE([]byte(kind+data)))
}

// Picture is a PNG file that flag names. It is private, since a screenshot shows whatever the page did.
func Picture(flag, path string) Files[[]byte] {
	return Files[[]byte]{{Flag: flag, Path: path, Kind: PNG, Render: writeMarkedPNG, Private: true}}
}

func writeMarkedPNG(w io.Writer, png []byte) error {
	if len(png) < pngHeaderBytes {
		return errors.New("there is no picture to save")
	}
	_, err := w.Write(slices.Concat(png[:pngHeaderBytes], pngMark, png[pngHeaderBytes:]))
	return err
}

func isOurPNG(path string) (bool, error) {
	head, err := readStart(path, headBytes)
	return len(head) > pngHeaderBytes && bytes.HasPrefix(head[pngHeaderBytes:], pngMark), err
}
