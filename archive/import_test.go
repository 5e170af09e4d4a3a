package archive_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/redact"
)

func rulesOf(a *archive.Archive) redact.Rules {
	return redact.Rules{VolatileQueryKeys: a.Normalization.VolatileQueryKeys, Salt: a.Normalization.Salt}
}

func harOf(entries ...string) string {
	return `{"log": {"entries": [` + strings.Join(entries, ",") + `]}}`
}

// get is a HAR entry whose response has the given members.
func get(path, response string, more ...string) string {
	return fmt.Sprintf(`{%s"request": {"url": %q}, "response": {%s}}`, strings.Join(append(more, ""), ","), page+path, response)
}

const html = `"status": 200, "content": {"mimeType": "text/html", "text": "<p>"}`

var _ = Describe("Import", func() {
	var source, out, sample string
	var options archive.ImportOptions
	BeforeEach(func() {
		source, out, options = GinkgoT().TempDir(), newDir(), archive.ImportOptions{}
		content, err := os.ReadFile("testdata/shop.har")
		Expect(err).NotTo(HaveOccurred())
		sample = string(content)
	})
	attempt := func(har string) (*archive.ImportResult, error) {
		write(source, "in.har", har)
		return archive.Import(context.Background(), filepath.Join(source, "in.har"), out, options)
	}
	imported := func(har string) (*archive.Archive, *archive.ImportResult) {
		GinkgoHelper()
		result, err := attempt(har)
		Expect(err).NotTo(HaveOccurred())
		a, err := archive.Open(out)
		Expect(err).NotTo(HaveOccurred())
		return a, result
	}

	It("keeps every entry, and lists those without a body", func() {
		a, result := imported(sample)
		Expect(a.Entries).To(HaveLen(7))
		Expect(result.Bodyless).To(Equal([]string{"GET https://shop.test/logo.png"}))
		Expect(result.Complete).To(BeFalse())
		Expect(result.Warnings).To(BeEmpty())
		Expect(a.Termination).To(And(HaveField("Outcome", archive.Incomplete), HaveField("Failed", []string{"GET https://ads.test/ad.js"})))
		Expect(a.Entries[6].Error).To(Equal("net::ERR_BLOCKED_BY_CLIENT"))
	})

	It("keeps no credentials, and requests still match", func() {
		options.KeptCookies = []string{"theme"}
		a, _ := imported(sample)
		Expect(everything(out)).NotTo(ContainSubstring("s3cret"))
		Expect(rulesOf(a).BodyDigest("", strings.NewReader(`{"item":"tea","password":"other"}`))).To(Equal(a.Entries[3].RequestDigest))
		Expect(a.Entries[2].RequestDigest).To(BeEmpty(), "a GET has no body")
		Expect(a.Entries[1].Headers).To(ContainElement(archive.Header{Name: "set-cookie", Value: "theme=dark"}))
	})

	It("makes headers true of the body that it stores", func() {
		a, _ := imported(sample)
		Expect(a.Entries[1].RequestHeaders).To(Equal([]archive.Header{{Name: "cookie", Value: "sid=REDACTED"}}))
		Expect(a.Entries[1].Headers).To(ConsistOf(
			archive.Header{Name: "set-cookie", Value: "theme=REDACTED"}, archive.Header{Name: "set-cookie", Value: "sid=REDACTED; HttpOnly"},
			archive.Header{Name: "Content-Type", Value: "text/html; charset=utf-8"}))
		Expect(a.Entries[2]).To(And(HaveField("Status", 200), HaveField("Headers", []archive.Header{{Name: "Content-Type", Value: "text/css"}})))
		Expect(contentOf(a, a.Entries[2].Body)).To(Equal("h1 { color: teal }"))
	})

	It("records what a replay needs", func() {
		a, _ := imported(sample)
		Expect(a.URL).To(Equal("http://shop.test/"), "the head of the redirects")
		Expect(a.Checkpoints).To(And(HaveField("DocumentURL", page), HaveField("DocumentSHA256", a.Entries[1].Body.SHA256)))
		Expect(a.Environment.Replay).To(And(HaveField("UserAgent", "Sample/1"), HaveField("Epoch", int64(1714978800100)), HaveField("Height", 720)))
		Expect(a.Entries[1]).To(And(HaveField("Offset", 100*time.Millisecond), HaveField("Wait", 30500*time.Microsecond)))
	})

	It("turns WebSocket messages into a dialogue", func() {
		a, _ := imported(harOf(get("", `"status": 101`, `"_webSocketMessages": [
			{"type": "receive", "time": 5, "opcode": 1, "data": "hi"}, {"type": "send", "time": 6, "opcode": 1, "data": "ask"},
			{"type": "receive", "time": 6.1, "opcode": 9}, {"type": "receive", "time": 6.25, "opcode": 2, "data": "AP8="}]`)))
		digest, _ := rulesOf(a).BodyDigest("", strings.NewReader("ask"))
		Expect(a.Entries[0].Messages).To(Equal([]archive.Message{{Size: 2}, {Sent: true, Digest: digest, AfterMs: 1000}, {Binary: true, Size: 2, AfterMs: 250}}))
		Expect(contentOf(a, a.Entries[0].Body)).To(Equal("hi\x00\xff"))
	})

	DescribeTable("reads a file saved", func(save func(string) (string, error)) {
		saved, _ := save(sample)
		a, _ := imported(saved)
		Expect(contentOf(a, a.Entries[1].Body)).To(HaveSuffix(">\n<h1>Café</h1>\n"))
	},
		Entry("with a byte-order mark and CRLF", func(s string) (string, error) { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n"), nil }),
		Entry("as UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String),
	)

	DescribeTable("tells a lost body from an empty one", func(response string, outcome archive.Outcome) {
		a, _ := imported(harOf(get("", response)))
		Expect(a.Entries[0]).To(And(HaveField("Outcome", outcome), HaveField("Body", BeZero())))
	},
		Entry("size 0", `"status": "200", "content": {"size": 0, "text": null}`, archive.Answered),
		Entry("length 0", `"status": 200, "headers": [{"name": "Content-Length", "value": 0}]`, archive.Answered),
		Entry("a size and no text", `"status": 200, "content": {"size": 9, "text": ""}`, archive.Bodyless),
		Entry("size 0 and a length", `"status": 200, "content": {"size": 0}, "headers": [{"name": "Content-Length", "value": "9"}]`, archive.Bodyless),
		Entry("a bare 304", `"status": 304, "content": {"size": 0}`, archive.Bodyless),
		Entry("bad base64", `"status": 200, "content": {"encoding": "base64", "text": "<p>"}`, archive.Bodyless),
		Entry("a missing file", `"status": 200, "content": {"_file": "gone.txt"}`, archive.Bodyless),
		Entry("a range", `"status": 206, "content": {"text": "ab"}, "headers": [{"name": "Content-Range", "value": "bytes 0-1/9"}]`, archive.Bodyless),
		Entry("a body cut at 1 MiB", `"status": 200, "content": {"size": 2000000, "text": "é`+strings.Repeat("x", 1<<20-1)+`"}`, archive.Bodyless),
		Entry("a WebSocket without messages", `"status": 101`, archive.Bodyless),
	)

	It("gives a bare 304 the response that it confirmed", func() {
		a, _ := imported(harOf(get("", `"status": 304`, `"startedDateTime": "2024-01-01T00:00:02Z"`), get("", html, `"startedDateTime": "2024-01-01T00:00:01Z"`)))
		Expect(a.Entries[1]).To(And(HaveField("Status", 200), HaveField("Outcome", archive.Answered), HaveField("Body", a.Entries[0].Body)))
	})

	It("keeps a range that covers its whole resource", func() {
		a, _ := imported(harOf(get("", `"status": 206, "content": {"text": "ab"}, "headers": [{"name": "Content-Range", "value": "bytes 0-1/2"}]`)))
		Expect(a.Entries[0]).To(And(HaveField("Status", 206), HaveField("Outcome", archive.Answered), HaveField("Headers", HaveLen(1))))
	})

	It("keeps the encoding of a body that was saved as it was sent", func() {
		packed := base64.StdEncoding.EncodeToString([]byte("\x1f\x8b\x08rest"))
		a, _ := imported(harOf(get("", `"status": 200, "headers": [{"name": "Content-Encoding", "value": "gzip"}], "content": {"encoding": "base64", "text": "`+packed+`"}`)))
		Expect(a.Entries[0]).To(And(HaveField("Encoded", true), HaveField("Headers", HaveLen(1))))
	})

	DescribeTable("rebuilds a request body from its fields", func(mimeType, sent string) {
		a, _ := imported(harOf(fmt.Sprintf(`{"request": {"method": "post", "url": %q, "postData": {"mimeType": %q,
			"params": [{"name": "q", "value": "a b*~"}]}}, "response": {"status": 204}}`, page, mimeType)))
		Expect(rulesOf(a).BodyDigest(mimeType, strings.NewReader(sent))).To(Equal(a.Entries[0].RequestDigest))
	},
		Entry("as a form", "application/x-www-form-urlencoded", "q=a+b*%7E"),
		Entry("as multipart", "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"q\"\r\n\r\na b*~\r\n--b--\r\n"),
	)

	It("reads a body from a file beside the HAR, and from nowhere else", func() {
		write(source, "body.txt", "beside")
		write(source, ".env", "private")
		elsewhere := GinkgoT().TempDir()
		write(elsewhere, "notes", "private")
		Expect(os.Symlink(elsewhere, filepath.Join(source, "link"))).To(Succeed())
		from := func(name string) string {
			return harOf(get("", fmt.Sprintf(`"status": 200, "content": {"_file": %q}`, name)))
		}
		for _, name := range []string{".env", "../" + filepath.Base(elsewhere) + "/notes", filepath.Join(elsewhere, "notes"), "link/notes"} {
			Expect(attempt(from(name))).Error().To(HaveOccurred(), name)
		}
		a, _ := imported(from("./body.txt"))
		Expect(contentOf(a, a.Entries[0].Body)).To(Equal("beside"))
	})

	Describe("chooses as the page", func() {
		pages := `{"log": {"entries": [` + get("stray", html) + "," + get("api", html, `"pageref": "a"`, `"_resourceType": "xhr"`) + "," +
			get("first", html, `"pageref": "a"`) + "," + get("second", html, `"pageref": "b"`) + `], "pages": [{"id": "a"}, {"id": "b"}]}}`

		It("the first page's document", func() {
			a, _ := imported(pages)
			Expect(a.URL).To(Equal(page + "first"))
		})

		It("the URL that was asked for, if the file has it", func() {
			options.URL = page + "secund"
			Expect(attempt(pages)).Error().To(MatchError(ContainSubstring(`the nearest is "GET https://shop.test/second"`)))
			options.URL = "https://shop.test:443/second#/cart"
			a, _ := imported(pages)
			Expect(a.URL).To(Equal(page + "second#/cart"))
		})

		It("any request when there is no document, with a warning", func() {
			_, result := imported(harOf(get("api", `"status": 200, "content": {"mimeType": "application/json", "text": "1"}`)))
			Expect(result.Warnings).To(ConsistOf(ContainSubstring("not an HTML page")))
		})
	})

	It("refuses a volatile key that would merge resources", func() {
		options.VolatileQueryKeys = []string{"id"}
		Expect(attempt(harOf(get("?id=1", html), get("?id=2", `"status": 200, "content": {"text": "other"}`)))).Error().To(MatchError(ContainSubstring("id would merge")))
	})

	DescribeTable("publishes nothing from", func(har, message string) {
		Expect(attempt(har)).Error().To(MatchError(ContainSubstring(message)))
		Expect(os.ReadDir(filepath.Dir(out))).To(BeEmpty())
	},
		Entry("an empty file", "", "it is empty"),
		Entry("a zip file", "PK\x03\x04", "zip that is cut short"),
		Entry("HTML", "<html>", "not valid JSON"),
		Entry("other JSON", "[1]", "not a HAR file"),
		Entry("no entries", harOf(), "no log.entries"),
		Entry("a file cut inside an entry", harOf(get("", html))[:60], "entry 1: the file ends too soon"),
		Entry("a file cut after an entry", strings.TrimSuffix(harOf(get("", html)), "]}}"), "the file ends too soon"),
		Entry("two HARs in one file", harOf(get("", html))+harOf(), "one HAR at a time"),
		Entry("an entry without a URL", harOf(get("", html), "{}"), "entry 2: it has no request URL"),
		Entry("a field of the wrong type", harOf(get("", `"headers": 1`)), "response.headers is a JSON number"),
		Entry("no web request", harOf(`{"request": {"url": "file:///a.html"}}`), "no http or https request"),
	)

	It("stops when it is interrupted", func() {
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		Expect(archive.Import(ctx, "testdata/shop.har", out, options)).Error().To(MatchError(context.Canceled))
		Expect(os.ReadDir(filepath.Dir(out))).To(BeEmpty())
	})
})
