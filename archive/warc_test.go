package archive_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

// record is a WARC record about a path of the shop. fields are whole lines of its header.
func record(kind, path, block string, fields ...string) string {
	lines := append([]string{"WARC/1.0", "WARC-Type: " + kind, "WARC-Target-URI: <" + page + path + ">", "WARC-Date: 2024-05-06T07:00:00Z"}, fields...)
	return fmt.Sprintf("%s\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n", strings.Join(lines, "\r\n"), len(block), block)
}

func ok(headers, body string) string { return "HTTP/1.1 200 OK\r\n" + headers + "\r\n\r\n" + body }

const htmlType = "Content-Type: text/html"

var home = record("response", "", ok(htmlType, "<p>home"))

func gzipped(content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(content))
	w.Close()
	return out.String()
}

// zipped takes names and contents in turn.
func zipped(files ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(files); i += 2 {
		file, _ := w.Create(files[i])
		_, _ = file.Write([]byte(files[i+1]))
	}
	w.Close()
	return out.String()
}

func importing(content string, options archive.ImportOptions) (*archive.ImportResult, error) {
	dir := GinkgoT().TempDir()
	write(dir, "download", content)
	return archive.Import(context.Background(), filepath.Join(dir, "download"), newDir(), options)
}

func importOf(content string) (*archive.Archive, *archive.ImportResult) {
	GinkgoHelper()
	result, err := importing(content, archive.ImportOptions{})
	Expect(err).NotTo(HaveOccurred())
	a, err := archive.Open(result.Archive)
	Expect(err).NotTo(HaveOccurred())
	return a, result
}

var _ = Describe("importing a WARC", func() {
	DescribeTable("reads the body", func(block string) {
		a, result := importOf(record("response", "", block))
		Expect(contentOf(a, a.Entries[0].Body)).To(Equal("<p>home"))
		Expect(a.Entries[0].Headers).To(Equal([]archive.Header{{Name: "Content-Type", Value: "text/html"}}))
		Expect(result.Complete).To(BeTrue())
	},
		Entry("in chunks", ok(htmlType+"\r\nTransfer-Encoding: chunked", "3\r\n<p>\r\n4\r\nhome\r\n0\r\n\r\n")),
		Entry("said to be in chunks", ok(htmlType+"\r\nTransfer-Encoding: chunked", "<p>home")),
		Entry("gzipped", ok(htmlType+"\r\nContent-Encoding: gzip", gzipped("<p>home"))),
		Entry("said to be gzipped", ok(htmlType+"\r\nContent-Encoding: gzip\r\nContent-Length: 2", "<p>home")),
		Entry("after an interim response", "HTTP/1.1 100 Continue\r\n\r\n"+ok(htmlType, "<p>home")),
	)

	DescribeTable("reads the file", func(content string) {
		a, _ := importOf(content)
		Expect(a.Entries).To(HaveLen(2))
		Expect(a.URL).To(Equal(page))
	},
		Entry("gzipped record by record", gzipped(home)+gzipped(home)),
		Entry("gzipped whole", gzipped(home+home)),
		Entry("as several in a zip", zipped("a.warc", home, "__MACOSX/._a.warc", "junk", "B.WARC.GZ", gzipped(home))),
		Entry("with records that hold no exchange", record("warcinfo", "", "software: x")+home+record("metadata", "", "a: b")+home),
	)

	It("gives a revisit the body of the record that it names, even a later one", func() {
		a, result := importOf(home +
			record("revisit", "b.css", ok("Content-Type: text/css\r\nContent-Encoding: gzip\r\nEtag: b", ""), "WARC-Payload-Digest: sha1:AAAA") +
			record("response", "a.css", ok("Content-Type: text/css", "p {}"), "WARC-Payload-Digest: sha1:AAAA", "WARC-Record-ID: <urn:x:1>") +
			record("revisit", "a.css", "HTTP/1.1 304 Not Modified\r\n\r\n", "WARC-Refers-To: <urn:x:1>") +
			record("revisit", "a.css", "", "WARC-Payload-Digest: sha1:BBBB"))
		for _, entry := range a.Entries[1:4] {
			Expect(contentOf(a, entry.Body)).To(Equal("p {}"))
			Expect(entry.Status).To(Equal(200))
		}
		Expect(a.Entries[1].Headers).To(ConsistOf(archive.Header{Name: "Content-Type", Value: "text/css"}, archive.Header{Name: "Etag", Value: "b"}))
		Expect(result.Gaps).To(ConsistOf(HaveField("Detail", ContainSubstring("another file"))))
	})

	It("pairs each POST with its answer, and keeps no credential", func() {
		post := func(body string, fields ...string) string {
			return record("request", "api", "POST /api HTTP/1.1\r\nAuthorization: Bearer s3cret-s3cret-123\r\nContent-Type: application/json\r\n\r\n"+body, fields...)
		}
		a, _ := importOf(home + post(`{"n":1}`, "WARC-Record-ID: <urn:x:1>") + post(`{"n":2}`, "WARC-Concurrent-To: <urn:x:2>") +
			record("response", "api", ok("A: b", "two"), "WARC-Record-ID: <urn:x:2>") + record("response", "api", ok("A: b", "one"), "WARC-Concurrent-To: <urn:x:1>"))
		for i, sent := range []string{`{"n":2}`, `{"n":1}`} {
			Expect(a.Entries[i+1].Method).To(Equal("POST"))
			Expect(rulesOf(a).BodyDigest("application/json", strings.NewReader(sent))).To(Equal(a.Entries[i+1].RequestDigest))
		}
		Expect(everything(a.Dir)).NotTo(ContainSubstring("s3cret"))
	})

	It("lists the pages that a WACZ names, and says which it lacks", func() {
		list := fmt.Sprintf("\uFEFF{\"format\": \"json-pages-1.0\"}\r\n{\"url\": %q}\r\n\r\n{\"url\": %q}\r\n", page+"b", page+"gone")
		a, result := importOf(zipped("archive/data.warc", home+record("response", "b", ok(htmlType, "b"))+record("response", "frame", ok(htmlType, "f")),
			"pages/pages.jsonl", list, "pages/extraPages.jsonl", fmt.Sprintf(`{"url": %q}`, page)))
		Expect(a.Pages).To(Equal([]archive.Page{{URL: page + "b"}, {URL: page}}))
		Expect(result.Warnings).To(ConsistOf(ContainSubstring("1 of the pages")))
	})

	DescribeTable("is incomplete", func(content string) {
		_, result := importOf(home + content)
		Expect(result.Complete).To(BeFalse())
	},
		Entry("if the crawler cut a body off", record("response", "a", ok("A: b", "par"), "WARC-Truncated: length")),
		Entry("if chunks stop short", record("response", "a", ok("Transfer-Encoding: chunked", "5\r\npar"))),
		Entry("if the file ends within a body", home[:len(home)-8]),
		Entry("if the file ends within a header", home[:40]),
	)

	It("warns of a record that does not match its digest", func() {
		_, result := importOf(record("response", "", ok(htmlType, "x"), "WARC-Block-Digest: sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ"))
		Expect(result.Warnings).To(ConsistOf(ContainSubstring("may have been altered")))
	})

	DescribeTable("refuses", func(content, cause string) {
		_, err := importing(content, archive.ImportOptions{})
		Expect(err).To(MatchError(ContainSubstring(cause)))
	},
		Entry("a record past the limit, before reading it", "WARC/1.1\r\nWARC-Type: response\r\nContent-Length: 99999999999999999999\r\n\r\n", "limit of 2048 MiB"),
		Entry("an ARC file", "filedesc://x.arc 0.0.0.0", "warcio recompress"),
		Entry("junk between records", home+strings.Repeat("junk", 50)+home, "record 2: it does not begin"),
		Entry("a zip of something else", zipped("notes.txt", "hi"), "no .har, .warc"),
		Entry("a zip of two HARs", zipped("a.har", "{}", "b.har", "{}"), "one at a time"),
		Entry("a zipped HAR that names a file outside", zipped("a.har", harOf(get("", `"status": 200, "content": {"_file": "../x"}`)), "../x", "x"), "outside"),
	)

	It("refuses a zip that declares more than the limit, without reading it", func() {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		Expect(w.CreateRaw(&zip.FileHeader{Name: "a.warc", UncompressedSize64: 1 << 40})).Error().NotTo(HaveOccurred())
		w.Close()
		Expect(importing(out.String(), archive.ImportOptions{})).Error().To(MatchError(ContainSubstring("limit of 16384 MiB")))
	})

	It("reads Playwright's zipped HAR, and writes no file of a zip anywhere", func() {
		a, _ := importOf(zipped("har.har", harOf(get("", `"status": 200, "content": {"mimeType": "text/html", "_file": "ab.html"}`)), "ab.html", "<p>zip", "../escaped", "x"))
		Expect(contentOf(a, a.Entries[0].Body)).To(Equal("<p>zip"))
		Expect(os.ReadDir(filepath.Dir(a.Dir))).To(HaveLen(1))
	})
})

var _ = Describe("Export", func() {
	var a *archive.Archive
	BeforeEach(func() {
		w := stage(newDir())
		style := store(w, "p {}")
		entries := []archive.Entry{
			answered(page, store(w, "<p>")), answered(page+"a.css?z=1&b==?x?=", style), answered(page+"50%.css", style),
			{Method: "POST", URL: page + "api", RequestDigest: "abc", Outcome: archive.Answered, Status: 201},
			{Method: "GET", URL: page + "down", Outcome: archive.Failed, Error: "refused"},
			{Method: "GET", URL: page + "film", Outcome: archive.Answered, Status: 206, Body: store(w, "part")},
			{Method: "GET", URL: "wss://shop.test/", Outcome: archive.LeftOpen, Status: 101, Body: store(w, "hi"), Messages: []archive.Message{{Size: 2}}},
		}
		for i := range entries {
			entries[i].Started, entries[i].Resource = time.UnixMilli(1714978800123).UTC(), "other"
		}
		records := quiet()
		records.Environment.Replay.Seed, records.Normalization.Salt = 7, "salt"
		var err error
		a, err = w.Publish(records, entries)
		Expect(err).NotTo(HaveOccurred())
	})
	export := func(name string) string {
		GinkgoHelper()
		file := filepath.Join(GinkgoT().TempDir(), name)
		Expect(archive.Export(context.Background(), a.Dir, file)).To(And(HaveField("Responses", 5), HaveField("Warnings", HaveLen(2))))
		Expect(os.ReadDir(filepath.Dir(file))).To(HaveLen(1))
		content, err := os.ReadFile(file)
		Expect(err).NotTo(HaveOccurred())
		return string(content)
	}

	DescribeTable("writes what an import reads back as it was", func(name string) {
		back, result := importOf(export(name))
		Expect(result.Warnings).NotTo(ContainElement(ContainSubstring("digests")))
		Expect(back.Records).To(Equal(a.Records))
		for i := range back.Entries {
			back.Entries[i].RequestHeaders = nil
		}
		Expect(back.Entries).To(Equal(a.Entries))
	}, Entry(nil, "x.wacz"), Entry(nil, "x.warc.gz"), Entry(nil, "X.WARC"))

	It("writes a body once", func() {
		Expect(strings.Count(export("x.warc"), "p {}")).To(Equal(1))
	})

	It("writes a WACZ whose index leads to each record, and whose manifest has each file's hash", func() {
		content := export("x.wacz")
		files, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
		Expect(err).NotTo(HaveOccurred())
		read := func(name string) []byte {
			content, err := fs.ReadFile(files, name)
			Expect(err).NotTo(HaveOccurred())
			return content
		}
		var manifest struct{ Resources []struct{ Path, Hash string } }
		Expect(json.Unmarshal(read("datapackage.json"), &manifest)).To(Succeed())
		Expect(manifest.Resources).To(HaveLen(3))
		for _, resource := range manifest.Resources {
			Expect(resource.Hash).To(Equal(fmt.Sprintf("sha256:%x", sha256.Sum256(read(resource.Path)))))
		}
		var keys []string
		for line := range strings.Lines(string(read("indexes/index.cdx"))) {
			parts := strings.SplitN(line, " ", 3)
			keys = append(keys, parts[0])
			var fields map[string]string
			Expect(json.Unmarshal([]byte(parts[2]), &fields)).To(Succeed())
			offset, _ := strconv.Atoi(fields["offset"])
			length, _ := strconv.Atoi(fields["length"])
			one, _ := importOf(gzipped(home) + string(read("archive/data.warc.gz")[offset:offset+length]))
			Expect(one.Entries[1].URL).To(Equal(fields["url"]))
		}
		Expect(keys).To(Equal([]string{"test,shop)/", "test,shop)/50%25.css", "test,shop)/a.css?b==?x?=&z=1", "test,shop)/api?__wb_method=post", "test,shop)/film"}))
	})

	It("replaces no file, and takes no unknown ending", func() {
		dir := GinkgoT().TempDir()
		write(dir, "mine.wacz", "mine")
		Expect(archive.Export(context.Background(), a.Dir, filepath.Join(dir, "mine.wacz"))).Error().To(MatchError(ContainSubstring("already exists")))
		Expect(archive.Export(context.Background(), a.Dir, filepath.Join(dir, "x.tar"))).Error().To(MatchError(ContainSubstring("ends in .wacz")))
		Expect(archive.Export(context.Background(), a.Dir, filepath.Join(a.Dir, "x.wacz"))).Error().To(MatchError(ContainSubstring("break the seal")))
	})
})
