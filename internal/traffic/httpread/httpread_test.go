package httpread_test

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/traffic/httpread"
)

// Which answers are read at all is held against Chromium itself, in package capture.

type reading struct {
	status     int
	body, rest string
	failed     bool
}

func read(from io.Reader) reading {
	r := bufio.NewReader(from)
	response, err := httpread.Response(r, &http.Request{Method: http.MethodGet, URL: &url.URL{Scheme: "http", Host: "a.test:81"}})
	if err != nil {
		return reading{failed: true}
	}
	decoded, _ := httpread.Decode(response.Body, response.Header)
	body, err := io.ReadAll(io.LimitReader(decoded, 1<<20))
	if err != nil || response.Header.Get("Content-Encoding") != "" {
		return reading{status: response.StatusCode}
	}
	rest, _ := io.ReadAll(r)
	return reading{status: response.StatusCode, body: string(body), rest: string(rest)}
}

var framed = []string{
	"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello",
	"\r\nHTTP/1.1 100 Continue\n\nhttp/1.1\nbroken\nTransfer-Encoding: chunked\n\n2 ;x\nhe\n3\r\nllo\r\n0\r\nA: b\r\n\r\n",
}

func TestABodyEndsWhereTheNextAnswerBegins(t *testing.T) {
	for _, answer := range framed {
		NewWithT(t).Expect(read(strings.NewReader(answer + "next"))).To(Equal(reading{status: 200, body: "hello", rest: "next"}))
	}
}

func FuzzHowBytesArriveChangesNothing(f *testing.F) {
	for _, answer := range append(framed, "HTTP/1.1 200\nContent-Encoding: gzip, br\n\n\x1f\x8b", "ICY 200 OK") {
		f.Add(answer)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		NewWithT(t).Expect(read(iotest.OneByteReader(strings.NewReader(answer)))).To(Equal(read(strings.NewReader(answer))))
	})
}
