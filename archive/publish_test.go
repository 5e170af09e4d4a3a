package archive_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

// fill gives every field a value, so that one which is added later and not stored, or not redacted, fails a spec.
func fill(value reflect.Value, text string) {
	switch kind := value.Kind(); {
	case value.Type() == reflect.TypeFor[time.Time]():
		value.Set(reflect.ValueOf(time.Date(2024, 5, 6, 7, 8, 9, 123456789, time.UTC)))
	case value.Type() == reflect.TypeFor[archive.Finding]():
		value.SetString(string(archive.Present))
	case value.Type() == reflect.TypeFor[json.RawMessage]():
		value.SetBytes([]byte("201"))
	case kind == reflect.Struct:
		for i := range value.NumField() {
			fill(value.Field(i), text)
		}
	case kind == reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 1, 1))
		fill(value.Index(0), text)
	case kind == reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), text)
	case kind == reflect.String:
		value.SetString(text)
	case kind == reflect.Bool:
		value.SetBool(true)
	default:
		value.Set(reflect.ValueOf(201).Convert(value.Type()))
	}
}

func filled(w *archive.Writer, text string) (records archive.Records, entry archive.Entry) {
	fill(reflect.ValueOf(&records).Elem(), text)
	fill(reflect.ValueOf(&entry).Elem(), text)
	records.Termination.Outcome = archive.Incomplete
	entry.Outcome, entry.Body = archive.Cut, store(w, "content")
	return records, entry
}

// everything returns the names and contents of all files under dir.
func everything(dir string) (all string) {
	GinkgoHelper()
	Expect(filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		all += path + "\n" + string(content)
		return err
	})).To(Succeed())
	return all
}

func jsonOf(dir, name string) (document map[string]any) {
	GinkgoHelper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	Expect(err).NotTo(HaveOccurred())
	Expect(json.Unmarshal(content, &document)).To(Succeed())
	return document
}

var _ = Describe("Publish", func() {
	var dir string
	var w *archive.Writer
	BeforeEach(func() {
		dir = newDir()
		w = stage(dir)
	})
	publish := func(records archive.Records, entries ...archive.Entry) *archive.Archive {
		GinkgoHelper()
		a, err := w.Publish(records, entries)
		Expect(err).NotTo(HaveOccurred())
		w.Discard()
		Expect(archive.Open(dir)).To(Equal(a))
		return a
	}

	It("keeps every field, and the order of entries", func() {
		records, entry := filled(w, page)
		earlier := answered(page+"earlier", archive.Body{})
		earlier.Headers = []archive.Header{{Name: "Content-Disposition", Value: "inline; filename=caf\xe9"}, {Name: "Vary", Value: "a"}, {Name: "Vary", Value: "b"}}
		a := publish(records, entry, earlier)
		// What a page sent is for comparing passes, and is not stored.
		records.Transcript.Held[0].Sent, entry.RequestBody = archive.Sent{}, nil
		Expect(a.Records).To(Equal(records))
		Expect(a.Entries).To(Equal([]archive.Entry{entry, earlier}))
		Expect(contentOf(a, entry.Body)).To(Equal("content"))
	})

	It("redacts every string of the records, and leaves the caller's alone", func() {
		const secret = "https://ann:s3cret@shop.test/?token=s3cret"
		records, _ := filled(w, secret)
		untouched, _ := filled(w, secret)
		Expect(publish(records).URL).To(Equal(page + "?token=REDACTED"))
		Expect(everything(dir)).NotTo(ContainSubstring("s3cret"))
		Expect(records).To(Equal(untouched))
	})

	It("redacts entries", func() {
		entry := answered(page+"?token=s3cret", archive.Body{})
		entry.Error = `Get "` + entry.URL + `": reset`
		entry.Messages = []archive.Message{{Close: true, Reason: "see /in?token=s3cret"}}
		entry.RequestHeaders = []archive.Header{{Name: "Authorization", Value: "Bearer s3cret"}, {Name: "Sec-WebSocket-Protocol", Value: "bearer, s3cret"}}
		entry.Headers = []archive.Header{
			{Name: "Set-Cookie", Value: "theme=dark"}, {Name: "Set-Cookie", Value: "sid=s3cret"},
			{Name: "Location", Value: "/?code=s3cret"}, {Name: "sec-websocket-protocol", Value: "s3cret"},
		}
		records := quiet()
		records.Normalization.KeptCookies = []string{"theme"}
		Expect(publish(records, entry).Entries[0].Headers[0].Value).To(Equal("theme=dark"))
		Expect(everything(dir)).NotTo(ContainSubstring("s3cret"))
		Expect(entry.Headers[1].Value).To(Equal("sid=s3cret"))
	})

	It("drops the body of a redirect that repeats a credential", func() {
		redirect := answered(page, store(w, "Found. Redirecting to /in?code=s3cret"))
		redirect.Status, redirect.Headers = 302, []archive.Header{{Name: "Location", Value: "/in?code=s3cret"}, {Name: "Content-Length", Value: "37"}}
		created := answered(page, store(w, "created"))
		created.Status, created.Headers = 201, redirect.Headers
		Expect(publish(quiet(), redirect, created).Entries).To(HaveExactElements(HaveField("Headers", HaveLen(1)), HaveField("Body", created.Body)))
		Expect(everything(dir)).NotTo(ContainSubstring("s3cret"))
	})

	It("drops bodies that no entry names", func() {
		store(w, "orphan")
		unfinished, _ := w.NewBody()
		defer unfinished.Abort()
		fmt.Fprintf(unfinished, "orphan%100000s", "")
		publish(quiet(), answered(page, store(w, "named")))
		Expect(everything(dir)).To(And(ContainSubstring("named"), Not(ContainSubstring("orphan"))))
	})

	It("writes files that only their owner can read", func() {
		publish(quiet(), answered(page, store(w, "content")))
		Expect(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
			Expect(info.Mode().Perm()&0o077 == 0 || runtime.GOOS == "windows").To(BeTrue(), path)
			return err
		})).To(Succeed())
	})

	It("stamps each record, and writes empty lists and findings as JSON values", func() {
		records := quiet()
		records.Capabilities = archive.Capabilities{WebSocket: archive.Present, ServiceWorker: archive.Absent}
		a := publish(records)
		names, _ := fs.Glob(os.DirFS(dir), "*.json")
		Expect(names).To(HaveLen(8))
		for _, name := range names {
			Expect(jsonOf(dir, name)).To(And(HaveKeyWithValue("version", 1.0), HaveKeyWithValue("runId", a.RunID)), name)
		}
		Expect(everything(dir)).NotTo(ContainSubstring("null"))
		Expect(jsonOf(dir, "capabilities.json")).To(And(
			HaveKeyWithValue("webSocket", true), HaveKeyWithValue("serviceWorker", false), HaveKeyWithValue("closedShadowRoot", "undetermined")))
	})

	It("writes every field that HAR 1.2 requires, and its own only with an underscore", func() {
		records, entry := filled(w, page)
		publish(records, entry)
		standard := func(object any, names ...string) map[string]any {
			GinkgoHelper()
			var found []string
			for name := range object.(map[string]any) {
				if name[0] != '_' {
					found = append(found, name)
				}
			}
			Expect(found).To(ConsistOf(names))
			return object.(map[string]any)
		}
		log := standard(jsonOf(dir, "network.har")["log"], "version", "creator", "entries")
		Expect(log["version"]).To(Equal("1.2"))
		stored := standard(log["entries"].([]any)[0], "startedDateTime", "time", "request", "response", "cache", "timings")
		standard(stored["timings"], "send", "wait", "receive")
		standard(stored["request"], "method", "url", "httpVersion", "cookies", "headers", "queryString", "headersSize", "bodySize")
		response := standard(stored["response"], "status", "statusText", "httpVersion", "cookies", "headers", "content", "redirectURL", "headersSize", "bodySize")
		Expect(standard(response["content"], "size", "mimeType")).To(HaveKeyWithValue("_file", "bodies/"+entry.Body.SHA256))
	})

	It("does not replace a directory that appeared meanwhile", func() {
		Expect(os.Mkdir(dir, 0o700)).To(Succeed())
		Expect(w.Publish(quiet(), nil)).Error().To(MatchError(ContainSubstring("already exists")))
		Expect(os.ReadDir(dir)).To(BeEmpty())
		Expect(stagingBeside(dir)).To(BeEmpty())
	})

	It("publishes nothing when an entry names a body that was never stored", func() {
		foreign := store(stage(newDir()), "elsewhere")
		Expect(w.Publish(quiet(), []archive.Entry{answered(page, foreign)})).Error().To(MatchError(ContainSubstring("holds no body")))
		Expect(os.ReadDir(filepath.Dir(dir))).To(BeEmpty())
	})

	Describe("with a volatile key", func() {
		now := time.UnixMilli(1_700_000_000_000)
		// Each pair is a query and its answer.
		attempt := func(pairs ...string) error {
			records := quiet()
			records.Normalization.VolatileQueryKeys = []string{"t", "v"}
			var entries []archive.Entry
			for i := 0; i < len(pairs); i += 2 {
				entry := answered(page+"?"+pairs[i], store(w, pairs[i+1]))
				entry.Started = now
				entries = append(entries, entry)
			}
			_, err := w.Publish(records, entries)
			return err
		}

		It("names the key and both URLs when it would merge resources", func() {
			Expect(attempt("v=1&t=1700000000001", "a", "v=2&t=1700000000002", "b")).To(MatchError(
				`volatileQueryKeys: v would merge different resources: "https://shop.test/?v=1&t=1700000000001" and "https://shop.test/?v=2&t=1700000000002" were answered differently; leave that key out`))
			Expect(os.ReadDir(filepath.Dir(dir))).To(BeEmpty())
		})

		DescribeTable("refuses", func(pairs ...string) { Expect(attempt(pairs...)).To(MatchError(ContainSubstring("would merge"))) },
			Entry("a difference behind an equal answer", "v=1", "a", "v=2", "a", "v=1", "b"),
			Entry("a difference behind a repeated URL", "v=1", "a", "v=1", "a", "v=1", "b", "v=2", "a"),
			Entry("times that are not now", "t=1600000000", "a", "t=1500000000", "b"),
		)

		DescribeTable("accepts", func(pairs ...string) { Expect(attempt(pairs...)).To(Succeed()) },
			Entry("equal answers", "v=1", "a", "v=2", "a"),
			Entry("one URL that changes its answer", "v=1", "a", "v=1", "b"),
			Entry("URLs that another key tells apart", "v=1&id=1", "a", "v=2&id=2", "b"),
			Entry("a poll with the time", "t=1700000000500", "a", "t=1700000003", "b", "", "c"),
			Entry("a poll with a random fraction", "t=0.1234567891234", "a", "t=0.98765432198", "b"),
		)
	})
})
