package traffic

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
)

// maxEncodings bounds the decoders that one response can stack, each of which takes memory.
const maxEncodings = 10

type refusal struct{ error }

func (r refusal) Read([]byte) (int, error) { return 0, r.error }

var decoders = map[string]func(*bufio.Reader) (io.Reader, error){
	"gzip": openGzip, "x-gzip": openGzip,
	"br": func(r *bufio.Reader) (io.Reader, error) { return brotli.NewReader(r), nil },
	"zstd": func(r *bufio.Reader) (io.Reader, error) {
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(64<<20))
	},
	"deflate": func(r *bufio.Reader) (io.Reader, error) {
		// Browsers also accept the raw form, which lacks zlib's header.
		if head, _ := r.Peek(2); len(head) == 2 && head[0]&0x0f == 8 && (uint(head[0])<<8|uint(head[1]))%31 == 0 {
			return zlib.NewReader(r)
		}
		return flate.NewReader(r), nil
	},
}

func openGzip(r *bufio.Reader) (io.Reader, error) {
	reader, err := gzip.NewReader(r)
	if err == nil {
		// Browsers ignore what follows the first member.
		reader.Multistream(false)
	}
	return reader, err
}

// decoded undoes the content encodings of body. If one is unknown, it returns body itself and false.
func decoded(body io.Reader, contentEncoding []string) (io.Reader, bool) {
	names := strings.FieldsFunc(strings.ToLower(strings.Join(contentEncoding, ",")), func(r rune) bool { return r == ',' || r == ' ' })
	names = slices.DeleteFunc(names, func(name string) bool { return name == "identity" })
	if slices.ContainsFunc(names, func(name string) bool { return decoders[name] == nil }) {
		return body, false
	}
	if len(names) > maxEncodings {
		return refusal{fmt.Errorf("the response has more than the limit of %d content encodings", maxEncodings)}, true
	}
	for _, name := range slices.Backward(names) {
		body = &lazyDecoder{from: bufio.NewReader(body), open: decoders[name]}
	}
	return body, true
}

// lazyDecoder opens on the first read, because a stream may not have sent a byte yet, and an empty body has no header.
type lazyDecoder struct {
	from   *bufio.Reader
	open   func(*bufio.Reader) (io.Reader, error)
	opened io.Reader
}

func (d *lazyDecoder) Read(p []byte) (int, error) {
	if d.opened == nil {
		if _, err := d.from.Peek(1); err != nil {
			return 0, err
		}
		opened, err := d.open(d.from)
		if err != nil {
			return 0, err
		}
		d.opened = opened
	}
	return d.opened.Read(p)
}
