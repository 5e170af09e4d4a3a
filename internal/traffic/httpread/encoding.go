package httpread

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// maxEncodings bounds the decoders that one response can stack, each of which takes memory.
const maxEncodings = 10

var decoders = map[string]func(*bufio.Reader) (io.Reader, error){
	"gzip": openGzip, "x-gzip": openGzip, "deflate": openDeflate,
	"br": func(r *bufio.Reader) (io.Reader, error) { return untilExcess{brotli.NewReader(r)}, nil },
	"zstd": func(r *bufio.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(64<<20))
	},
}

// Decode undoes the content encodings that header names. If Chromium would leave them, it returns body itself and false.
func Decode(body io.Reader, header http.Header) (io.Reader, bool) {
	names := members(header, "Content-Encoding")
	switch {
	case !slices.ContainsFunc(names, func(name string) bool { return name != "identity" }):
	case slices.ContainsFunc(names, func(name string) bool { return decoders[name] == nil }):
		return body, false
	case len(names) > maxEncodings:
		return &watched{err: &MalformedError{fmt.Sprintf("it has more than the limit of %d content encodings", maxEncodings)}}, true
	default:
		for _, name := range slices.Backward(names) {
			source := &watched{from: body}
			body = &decoder{name: name, source: source, from: bufio.NewReader(source)}
		}
	}
	return &decodedLength{body, declaredLength(header)}, true
}

// openGzip skips the header by hand, because neither its checksum nor the footer counts, and nor do further members.
func openGzip(r *bufio.Reader) (io.Reader, error) {
	const hasChecksum, hasExtra, hasName, hasComment = 2, 4, 8, 16
	magic, _ := r.Peek(3)
	if !bytes.HasPrefix([]byte{0x1f, 0x8b, 8}, magic) {
		return nil, errors.New("it has no gzip header")
	}
	var fixed [10]byte
	if _, err := io.ReadFull(r, fixed[:]); err != nil {
		return nil, err
	}
	// An error while skipping comes again from the decoder's first read.
	flags := fixed[3]
	if flags&hasExtra != 0 {
		var size uint16
		_ = binary.Read(r, binary.LittleEndian, &size)
		_, _ = r.Discard(int(size))
	}
	for _, text := range []byte{hasName, hasComment} {
		for more := flags&text != 0; more; {
			_, err := r.ReadSlice(0)
			more = errors.Is(err, bufio.ErrBufferFull)
		}
	}
	if flags&hasChecksum != 0 {
		_, _ = r.Discard(2)
	}
	return flate.NewReader(r), nil
}

// openDeflate also takes the raw form, which lacks zlib's header.
func openDeflate(r *bufio.Reader) (io.Reader, error) {
	if head, _ := r.Peek(2); len(head) == 2 && head[0]&0x0f == 8 && binary.BigEndian.Uint16(head)%31 == 0 {
		return zlib.NewReader(r)
	}
	return flate.NewReader(r), nil
}

// untilExcess ignores what follows a Brotli stream. The library does not export the error.
type untilExcess struct{ io.Reader }

func (u untilExcess) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if err != nil && err.Error() == "brotli: excessive input" {
		return n, io.EOF
	}
	return n, err
}

// watched keeps how its input ended, which a decoder would pass off as an error of its own.
type watched struct {
	from io.Reader
	err  error
}

func (w *watched) Read(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.from.Read(p)
	}
	return n, w.err
}

// decoder opens on the first read, because a stream may not have sent a byte yet.
type decoder struct {
	name   string
	source *watched
	from   *bufio.Reader
	opened io.Reader
}

func (d *decoder) Read(p []byte) (n int, err error) {
	if d.opened == nil {
		if d.opened, err = decoders[d.name](d.from); err != nil {
			d.opened = &watched{err: err}
		}
	}
	n, err = d.opened.Read(p)
	switch {
	case err == nil:
		return n, nil
	// The library keeps back the last block of such a stream, which Chromium would show.
	case d.name == "zstd" && errors.Is(err, io.ErrUnexpectedEOF) && errors.Is(d.source.err, io.EOF):
	// An encoding that merely stops short is no error. How the body itself ends decides.
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, d.source.err):
		_, _ = io.Copy(io.Discard, d.source)
		return n, d.source.err
	}
	return n, &MalformedError{fmt.Sprintf("its %s encoding is broken (%v)", d.name, err)}
}

// decodedLength forgives a body that breaks off, if its Content-Length gave the size after decoding.
type decodedLength struct {
	from io.Reader
	left int64
}

func (d *decodedLength) Read(p []byte) (int, error) {
	n, err := d.from.Read(p)
	d.left -= int64(n)
	if d.left == 0 && errors.Is(err, io.ErrUnexpectedEOF) {
		return n, io.EOF
	}
	return n, err
}
