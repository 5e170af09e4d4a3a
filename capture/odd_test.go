package capture_test

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/textproto"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/replay"
)

// serveRaw answers each request with the very bytes that answer gives for its target, and closes the connection.
func serveRaw(answer func(target string) string) (origin string) {
	GinkgoHelper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(listener.Close)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				request := textproto.NewReader(bufio.NewReader(conn))
				line, _ := request.ReadLine()
				_, _ = request.ReadMIMEHeader()
				if words := strings.Fields(line); len(words) == 3 {
					_, _ = io.WriteString(conn, answer(words[1]))
				}
			}()
		}
	}()
	return "http://" + listener.Addr().String()
}

// inPlainChromium evaluates an expression in a page that the browser has loaded by itself.
func inPlainChromium(ctx context.Context, address, expression string) json.RawMessage {
	GinkgoHelper()
	browser, giveBack, err := chromium.Borrow(gatetest.Context(ctx), chromium.Stepped)
	Expect(err).NotTo(HaveOccurred())
	defer giveBack()
	pages := make(chan *cdp.Session, 1)
	incognito, err := browser.NewContext(ctx, "direct://", func(page cdp.Attached) { pages <- page.Session })
	Expect(err).NotTo(HaveOccurred())
	defer incognito.Close()
	incognito.OpenPage(100, 100)
	page := <-pages
	page.Start()
	Expect(page.Navigate(address).Wait(ctx)).Error().NotTo(HaveOccurred())
	value, err := cdp.Realm{Session: page}.Evaluate("new Promise(loaded => document.readyState === 'complete' ? loaded() : onload = loaded).then(() => " + expression + ")").Wait(ctx)
	Expect(err).NotTo(HaveOccurred())
	return value
}

func packed(encoding, text string) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch encoding {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "raw":
		w, _ = flate.NewWriter(&out, 1)
	case "br":
		w = brotli.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	}
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

func oddAnswers() map[string]string {
	with := func(headers, body string) string { return "HTTP/1.1 200 OK\r\n" + headers + "\r\n\r\n" + body }
	encoded := func(encoding, body string) string { return with("Content-Encoding: "+encoding, body) }
	chunked := func(body string) string { return with("Transfer-Encoding: chunked", body) }
	short := func(text string, by int) string { return text[:len(text)-by] }
	hello, long := packed("gzip", "hello"), strings.Repeat("hello", 40)
	return map[string]string{
		"junk before the status":      "\r\n" + with("X: 1", "hello"),
		"too much junk":               "\r\n\r\n\r\n" + with("X: 1", "hello"),
		"status in lower case":        "http/1.1 201 ok\r\n\r\nhello",
		"no status":                   "HTTP/1.1\r\nX: 1\r\n\r\nhello",
		"status in words":             "HTTP/1.1 OK\r\n\r\nhello",
		"status glued to its text":    "HTTP/1.1   404Gone\r\n\r\nhello",
		"no version":                  "HTTP 202 OK\r\n\r\nhello",
		"version 2":                   "HTTP/2.0 200\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n",
		"status 999":                  "HTTP/1.1 999 Denied\r\n\r\nhello",
		"status 407":                  "HTTP/1.1 407 X\r\nProxy-Authenticate: Basic\r\n\r\nhello",
		"no head":                     "hello, this is all",
		"shoutcast":                   "ICY 200 OK\r\n\r\nhello",
		"interim answers":             strings.Repeat("HTTP/1.1 100 Continue\r\n\r\n", 8) + "HTTP/1.1 102 X\r\n\r\n" + with("X: 1", "hello"),
		"line feeds":                  "HTTP/1.1 200 OK\nX: 1\n\nhello",
		"a lone return":               with("Y: 2\rX: 1", "hello"),
		"a head that breaks off":      "HTTP/1.1 200 OK\r\nX: 1\r\n",
		"no colon":                    with("Broken line\r\nX: 1", "hello"),
		"space before the colon":      with("X : 1", "hello"),
		"odd names":                   with("A b: 1\r\n: 2\r\n\xe9: 3\r\nX: 4", "hello"),
		"a folded value":              with("X: 1\r\n\t 2", "hello"),
		"a folded first line":         with(" X: 1", "hello"),
		"control characters":          with("X: a\x01\x7f\xe9b", "hello"),
		"a zero byte":                 with("X: a\x00b", "hello"),
		"a long header":               with("Y: "+strings.Repeat("y", 200<<10), "hello"),
		"too long a header":           with("Y: "+strings.Repeat("y", 300<<10), "hello"),
		"a length twice":              with("Content-Length: 5, 5\r\nContent-Length: 5", "hello!"),
		"two lengths":                 with("Content-Length: 5\r\nContent-Length: 6", "hello!"),
		"a length with a sign":        with("Content-Length: +3", "hello"),
		"a negative length":           with("Content-Length: -1", "hello"),
		"a length in words":           with("Content-Length: 3 bytes", "hello"),
		"an empty length":             with("Content-Length:", "hello"),
		"too great a length":          with("Content-Length: 9", "hello"),
		"a range unasked":             "HTTP/1.1 206 X\r\nContent-Range: bytes 0-4/5\r\n\r\nhello",
		"a body with 204":             "HTTP/1.1 204 X\r\nContent-Length: 5\r\n\r\nhello",
		"a body with 205":             "HTTP/1.1 205 X\r\n\r\nhello",
		"identity transfer":           with("Transfer-Encoding: identity", "hello"),
		"chunked twice":               with("Transfer-Encoding: Chunked\r\nTransfer-Encoding: gzip, chunked\r\nContent-Length: 1, 2", "5\r\nhello\r\n0\r\n\r\n"),
		"chunked in 1.0":              "HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nhello",
		"chunks with line feeds":      chunked("2 \nhe\n0003;a=b\nllo\n0\nbroken trailer\n\n"),
		"no last chunk":               chunked("5\r\nhello\r\n"),
		"no last line":                chunked("5\r\nhello\r\n0\r\n"),
		"no last chunk, but a length": with("Transfer-Encoding: chunked\r\nContent-Length: 5", "5\r\nhello\r\n"),
		"a chunk too long":            chunked("3\r\nhello\r\n0\r\n\r\n"),
		"a chunk size with 0x":        chunked("0x5\r\nhello\r\n0\r\n\r\n"),
		"gzip":                        encoded("GZIP", hello),
		"gzip without a footer":       encoded("gzip", short(hello, 8)),
		"gzip with a wrong footer":    encoded("x-gzip", short(hello, 8)+"12345678 and more"),
		"gzip twice in a row":         encoded("gzip", hello+hello),
		"gzip with a long name":       encoded("gzip", "\x1f\x8b\x08\x0e\x00\x00\x00\x00\x00\x03\x02\x00ab"+strings.Repeat("n", 5000)+"\x00xx"+packed("raw", "hello")),
		"gzip cut in a block":         encoded("gzip", "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x01\x09\x00\xf6\xffhello"),
		"gzip cut in its header":      encoded("gzip", hello[:5]),
		"gzip that is not":            encoded("gzip", "hello, plain as day"),
		"gzip that is empty":          encoded("gzip", ""),
		"the length after gzip":       with("Content-Encoding: gzip\r\nContent-Length: 200", packed("gzip", long)),
		"too great a length of gzip":  with("Content-Encoding: gzip\r\nContent-Length: 201", packed("gzip", long)),
		"two encodings":               encoded("deflate, br", packed("br", packed("zlib", "hello"))),
		"an unknown encoding":         encoded("utf-8", "hello"),
		"identity beside gzip":        encoded("identity, gzip", "hello"),
		"raw deflate":                 encoded("deflate", packed("raw", "hello")),
		"deflate without a sum":       encoded("deflate", short(packed("zlib", "hello"), 4)),
		"deflate with a wrong sum":    encoded("deflate", short(packed("zlib", "hello"), 4)+"1234"),
		"brotli and more":             encoded("br", packed("br", "hello")+"more"),
		"brotli cut short":            encoded("br", short(packed("br", "hello"), 1)),
		"zstd in two frames":          encoded("zstd", packed("zstd", "hel")+packed("zstd", "lo")),
		"a broken redirect's body":    "HTTP/1.1 302 X\r\nLocation: /to 50%|\xc3\xa9\r\nContent-Encoding: gzip\r\nContent-Length: 99\r\n\r\nmoved",
	}
}

var oddPaths = []string{"5%/moved", "50%.txt", "a%zz/%4?b=%", "a|b^c[d]%2Fe(f)", "/double//slash", "%C3%28%00", "a?", "semi;colon?{x}=`y`"}

var _ = It("A capture and its replay make of odd answers and addresses what a plain Chromium does", func(ctx SpecContext) {
	answers := oddAnswers()
	names, _ := json.Marshal(append(slices.Sorted(maps.Keys(answers)), oddPaths...))
	origin := serveRaw(func(target string) string {
		if target == "/" {
			return fmt.Sprintf("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"+`<script>seen = Promise.all(%s.map(name => fetch(origin + '/' + name, {headers: {y: '\x01'}})
				.then(async r => [r.status, r.url.slice(origin.length), r.headers.get('x'), await r.text()].join(' ')).catch(() => 'fails').then(got => [name, got]))).then(Object.fromEntries)</script>`, names)
		}
		if answer, known := answers[strings.ReplaceAll(target[1:], "%20", " ")]; known {
			return answer
		}
		if strings.HasSuffix(target, "/moved") {
			return "HTTP/1.1 302 X\r\nLocation: here\r\n\r\n"
		}
		return "HTTP/1.1 200 OK\r\n\r\n" + target
	})
	var plain, replayed map[string]string
	Expect(json.Unmarshal(inPlainChromium(ctx, origin, "seen"), &plain)).To(Succeed())
	Expect(plain).To(And(HaveLen(len(answers)+len(oddPaths)), HaveKeyWithValue("gzip", HaveSuffix(" hello")), HaveKeyWithValue("two lengths", "fails")))

	options := capture.Options{Interact: new(false)}
	options.Budgets.WallMs = 300_000
	_, a := captured(ctx, origin, options)
	result, err := replay.Run(gatetest.Context(ctx), a.Dir, replay.Options{Eval: "seen"})
	Expect(err).NotTo(HaveOccurred())
	Expect(json.Unmarshal(result.Value, &replayed)).To(Succeed())
	Expect(replayed).To(BeComparableTo(plain))
	Expect(a.Termination.Lost).To(BeEmpty())
})
