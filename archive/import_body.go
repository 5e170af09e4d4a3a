package archive

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// exporterBodyLimit is where Firefox cuts a body off unless it is told otherwise.
const exporterBodyLimit = 1 << 20

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
	// A .warc.zst may begin with its dictionary.
	zstdDictionaryMagic = []byte{0x5d, 0x2a, 0x4d, 0x18}

	charsetParameter = regexp.MustCompile(`(?i)\s*;\s*charset\s*=\s*"?([^;"]*)"?`)
)

// lostBody says why the source has no usable body. It makes an entry Bodyless, and does not stop an import.
type lostBody string

func (l lostBody) Error() string { return string(l) }

func (in *importer) responseBody(e *Entry, f foreignEntry) error {
	var err error
	if content := f.Response.Content; (content.Text != "" || content.File != "") && !redirectsWithSecret(*e) {
		err = in.storeContent(e, content)
	} else if !hadNoBody(*e, f) {
		err = lostBody("the HAR has no body for it")
	}
	var lost lostBody
	if errors.As(err, &lost) {
		e.lose(lost.Error())
		return nil
	}
	if e.Status == http.StatusNotModified {
		e.Status = http.StatusOK // the body came from the exporter's cache, and a replay starts with none
	}
	e.dropFraming()
	return err
}

// dropFraming removes the headers that describe the body as it was sent, and no longer hold.
func (e *Entry) dropFraming() {
	e.Headers = withoutHeaders(e.Headers, "Transfer-Encoding")
	if e.Method != http.MethodHead && !e.Encoded {
		e.Headers = withoutHeaders(e.Headers, "Content-Encoding", "Content-Length")
	}
}

// isPart is true for a 206 that does not cover its whole resource. A replay can cut any range from one that does.
func (e *Entry) isPart() bool {
	return e.Status == http.StatusPartialContent && headerValue(e.Headers, "Content-Range") != fmt.Sprintf("bytes 0-%d/%d", e.Body.Size-1, e.Body.Size)
}

// hadNoBody tells a response that was empty from one whose body the exporter left out.
func hadNoBody(e Entry, f foreignEntry) bool {
	length, size := headerValue(e.Headers, "Content-Length"), f.Response.Content.Size
	switch {
	case e.Method == http.MethodHead, e.Status == http.StatusNoContent, e.Status == http.StatusResetContent, redirectTarget(e) != "",
		e.Method == http.MethodOptions && headerValue(e.RequestHeaders, "Access-Control-Request-Method") != "":
		return true
	case e.Status == http.StatusNotModified, size != nil && *size > 0:
		return false
	case length != "":
		return length == "0"
	}
	return size != nil && *size == 0 && f.Response.BodySize <= 0 && f.Response.Error == ""
}

func (in *importer) storeContent(e *Entry, content foreignContent) error {
	source, err := in.open(content)
	if err != nil {
		return err
	}
	defer source.Close()
	body := bufio.NewReader(source)
	head, _ := body.Peek(len(zstdMagic))
	encoding := strings.ToLower(headerValue(e.Headers, "Content-Encoding"))
	// Proxies may save a body as it was sent. Browsers undo the encoding but leave its header.
	e.Encoded = strings.HasSuffix(encoding, "gzip") && bytes.HasPrefix(head, gzipMagic) || encoding == "zstd" && bytes.Equal(head, zstdMagic)
	if e.Body, err = in.store(body); err != nil {
		return err
	}
	length := e.Body.Size
	if content.isText() {
		e.Headers = servedAsUTF8(e.Headers, content.Text)
		if length > exporterBodyLimit && length <= 3*exporterBodyLimit {
			length = int64(len(utf16.Encode([]rune(content.Text))))
		}
	}
	if length == exporterBodyLimit && content.Size != nil && int64(*content.Size) > e.Body.Size {
		return lostBody("the exporter cut the body off at 1 MiB; in Firefox, set devtools.netmonitor.responseBodyLimit to 0")
	}
	if e.isPart() {
		return lostBody("the HAR has only a range of the body")
	}
	return nil
}

func (c foreignContent) isText() bool {
	return c.Text != "" && !strings.EqualFold(string(c.Encoding), "base64")
}

// servedAsUTF8 corrects the charset of text that the exporter decoded. The header outranks a <meta> or an @charset.
func servedAsUTF8(headers []Header, text string) []Header {
	contentType, declared := headerValue(headers, "Content-Type"), ""
	if match := charsetParameter.FindStringSubmatch(contentType); match != nil {
		declared = strings.ToLower(strings.TrimSpace(match[1]))
	}
	sameBytes := utf8.RuneCountInString(text) == len(text) && !strings.HasPrefix(declared, "utf-16")
	if contentType == "" || declared == "utf-8" || sameBytes {
		return headers
	}
	return withHeader(headers, "Content-Type", charsetParameter.ReplaceAllString(contentType, "")+"; charset=utf-8")
}

// open returns the bytes of a body, whether the HAR has it as text, as base64 or in a file beside it.
func (in *importer) open(content foreignContent) (io.ReadCloser, error) {
	switch {
	case content.Text == "":
		return in.openBeside(string(content.File))
	case content.isText():
		return io.NopCloser(strings.NewReader(content.Text)), nil
	}
	decoded, err := decodeBase64(content.Text)
	if err != nil {
		return nil, lostBody("its body is not valid base64")
	}
	return io.NopCloser(bytes.NewReader(decoded)), nil
}

// openBeside keeps a stranger's HAR from copying the user's other files into an archive that may be passed on.
func (in *importer) openBeside(name string) (io.ReadCloser, error) {
	if !filepath.IsLocal(name) || strings.Contains("/"+filepath.ToSlash(filepath.Clean(name)), "/.") {
		return nil, fmt.Errorf("its body is at %q, which is hidden or outside the HAR's directory", name)
	}
	name = filepath.ToSlash(filepath.Clean(name))
	switch info, err := fs.Lstat(in.beside, name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, lostBody(fmt.Sprintf("its body file %q is not beside the HAR", name))
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, notRegular(name, info.Mode())
	case info.Size() > maxImportBytes:
		return nil, tooLarge(strconv.Quote(name), maxImportBytes)
	}
	return in.beside.Open(name)
}

func (in *importer) store(content io.Reader) (Body, error) {
	body, err := in.writer.NewBody()
	if err != nil {
		return Body{}, err
	}
	defer body.Abort()
	size, err := io.Copy(body, bounded(content, "its body", maxImportBytes))
	if err != nil {
		return Body{}, err
	}
	in.stored += size
	if in.stored > maxTotalBytes {
		return Body{}, tooLarge("unpacked, the file", maxTotalBytes)
	}
	return body.Commit()
}
