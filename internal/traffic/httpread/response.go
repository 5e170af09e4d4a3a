// Package httpread reads HTTP/1 responses and content encodings by Chromium's rules, which accept much that net/http refuses.
package httpread

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const (
	maxHead = 256 << 10
	// maxJunk is how many stray bytes may stand before a status line.
	maxJunk = 4
	blanks  = " \t"
)

var (
	versionPattern = regexp.MustCompile(`(?i)^http/(\d)[^.]*\.(\d)`)
	statusPattern  = regexp.MustCompile(`^[^ ]* +(\d+)`)
)

// MalformedError says that bytes arrived and could not be read, as opposed to a connection that failed.
type MalformedError struct{ Reason string }

func (e *MalformedError) Error() string { return "the response is malformed: " + e.Reason }

// Head reads the first line and the headers of a message, and leaves out lines that are no header.
// If the input ends among them, it returns what there was with io.ErrUnexpectedEOF.
func Head(r *bufio.Reader) (first string, header http.Header, err error) {
	var head []byte
	for err == nil && !bytes.HasSuffix(head, []byte("\n\n")) && !bytes.HasSuffix(head, []byte("\n\r\n")) {
		var line []byte
		line, err = r.ReadSlice('\n')
		head = append(head, line...)
		if errors.Is(err, bufio.ErrBufferFull) {
			err = nil
		}
		if len(head) > maxHead {
			return "", nil, &MalformedError{"its headers are over 256 KiB"}
		}
	}
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return "", nil, &MalformedError{"its headers hold a zero byte"}
	}
	lines := strings.FieldsFunc(string(head), func(c rune) bool { return c == '\r' || c == '\n' })
	if len(lines) == 0 {
		return "", http.Header{}, err
	}
	return lines[0], fields(lines[1:]), err
}

func fields(lines []string) http.Header {
	header := http.Header{}
	for i := 0; i < len(lines); i++ {
		name, value, isField := strings.Cut(lines[i], ":")
		if !isField || name == "" || isFolded(name) {
			continue
		}
		for i+1 < len(lines) && isFolded(lines[i+1]) {
			i++
			value += " " + strings.TrimLeft(lines[i], blanks)
		}
		if name := strings.TrimRight(name, blanks); httpguts.ValidHeaderFieldName(name) {
			header.Add(name, strings.Trim(value, blanks))
		}
	}
	return header
}

func isFolded(line string) bool { return line[0] == ' ' || line[0] == '\t' }

// FinalHead reads a response's head, past any interim ones. Its Body is nil.
// If the input ends within the head, it returns what there was with io.ErrUnexpectedEOF.
func FinalHead(r *bufio.Reader, upgrading bool) (*http.Response, error) {
	for {
		if !skipToStatusLine(r) {
			return nil, errNoStatusLine
		}
		first, header, err := Head(r)
		if header == nil {
			return nil, err
		}
		response := statusLine(first)
		response.Header = header
		code := response.StatusCode
		switch {
		case code < 100 || code > 999:
			return nil, &MalformedError{fmt.Sprintf("its status line is %.40q", first)}
		case code >= 200, upgrading && code == http.StatusSwitchingProtocols:
			return response, err
		case err != nil:
			return nil, err
		}
	}
}

var errNoStatusLine = &MalformedError{"it has no status line"}

func skipToStatusLine(r *bufio.Reader) bool {
	for junk := range maxJunk + 1 {
		if start, _ := r.Peek(junk + 4); len(start) > junk && strings.EqualFold(string(start[junk:]), "http") {
			_, _ = r.Discard(junk)
			return true
		}
	}
	return false
}

// statusLine takes a version that it cannot read as 1.0, and a missing status as 200.
func statusLine(line string) *http.Response {
	response := &http.Response{Proto: "HTTP/1.0", ProtoMajor: 1, StatusCode: http.StatusOK}
	if version := versionPattern.FindStringSubmatch(line); version != nil && version[1]+version[2] >= "11" {
		response.Proto, response.ProtoMinor = "HTTP/1.1", 1
	}
	if status := statusPattern.FindStringSubmatch(line); status != nil {
		response.StatusCode, _ = strconv.Atoi(status[1])
	}
	return response
}

// Response reads the answer to request from a connection. Its Close says that the connection cannot be used again.
func Response(r *bufio.Reader, request *http.Request) (*http.Response, error) {
	if _, err := r.Peek(1); err != nil {
		return nil, err
	}
	response, err := FinalHead(r, request.Header.Get("Upgrade") != "")
	switch {
	case errors.Is(err, errNoStatusLine) && mayBeHeadless(r, request):
		response = &http.Response{Proto: "HTTP/0.9", StatusCode: http.StatusOK, Header: http.Header{}}
	// Over TLS, a head that breaks off may have been cut by someone in between.
	case errors.Is(err, io.ErrUnexpectedEOF) && response != nil && request.URL.Scheme == "http":
	case err != nil:
		return nil, err
	}
	response.Request = request
	body, err := frame(response, r)
	response.Body = io.NopCloser(body)
	return response, err
}

// mayBeHeadless allows HTTP/0.9 on a scheme's own port, and Shoutcast anywhere.
func mayBeHeadless(r *bufio.Reader, request *http.Request) bool {
	start, _ := r.Peek(3)
	return request.URL.Port() == "" || request.URL.Scheme == "http" && strings.EqualFold(string(start), "icy")
}

// frame finds where the body ends, and sets ContentLength and Close.
func frame(response *http.Response, r *bufio.Reader) (io.Reader, error) {
	response.Close = !keepsAlive(response)
	response.ContentLength = -1
	chunked := IsChunked(response)
	if lengths := members(response.Header, "Content-Length"); !chunked && len(slices.Compact(lengths)) > 1 {
		return nil, &MalformedError{"it has two different lengths"}
	}
	switch length := declaredLength(response.Header); {
	case response.Request.Method == http.MethodHead, slices.Contains([]int{101, 204, 205, 304}, response.StatusCode):
		response.ContentLength = 0
		return http.NoBody, nil
	case chunked:
		return Dechunk(r), nil
	case length >= 0:
		response.ContentLength = length
		return &exactly{r, length}, nil
	}
	response.Close = true
	return r, nil
}

// IsChunked reports whether a response says that its body comes in chunks. Any other transfer encoding means nothing.
func IsChunked(response *http.Response) bool {
	return response.ProtoAtLeast(1, 1) && slices.Contains(members(response.Header, "Transfer-Encoding"), "chunked")
}

func keepsAlive(response *http.Response) bool {
	said := slices.Concat(members(response.Header, "Connection"), members(response.Header, "Proxy-Connection"))
	return !slices.Contains(said, "close") && (response.ProtoAtLeast(1, 1) || slices.Contains(said, "keep-alive"))
}

// declaredLength is -1 for a Content-Length that is absent or no number.
func declaredLength(header http.Header) int64 {
	length, err := strconv.ParseUint(cmp.Or(members(header, "Content-Length")...), 10, 63)
	if err != nil {
		return -1
	}
	return int64(length)
}

// members returns the items of a header's list, in lower case.
func members(header http.Header, name string) (items []string) {
	for item := range strings.SplitSeq(strings.ToLower(strings.Join(header.Values(name), ",")), ",") {
		if item := strings.Trim(item, blanks); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// exactly reads a known number of bytes, and fails if there are fewer.
type exactly struct {
	from io.Reader
	left int64
}

func (e *exactly) Read(p []byte) (int, error) {
	if e.left == 0 {
		return 0, io.EOF
	}
	n, err := e.from.Read(p[:min(int64(len(p)), e.left)])
	e.left -= int64(n)
	if errors.Is(err, io.EOF) && e.left > 0 {
		return n, io.ErrUnexpectedEOF
	}
	return n, err
}
