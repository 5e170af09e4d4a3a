package baseline_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/baseline"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

func TestBaseline(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	gatetest.RunSpecs(t, "baseline")
}

var shop = map[string]string{
	"/": `<!doctype html><p class="offer_a1">Free delivery</p><a href="/help">Help</a> <a href="/logout">Log out</a>
		<button id="more">One more</button><p id="total"></p><script src="/cart.js"></script>`,
	"/help": `<!doctype html><p id="days">Return it within 30 days</p>`,
	"/cart.js": `let count = 0;
more.onclick = () => {
  count++;
  total.textContent = count >= 3 ? 'Free' : '5 EUR';
};
fetch('/api/stock').then(r => r.text()).then(text => document.title = text, () => {});`,
}

// build serves the shop with each pair of texts replaced. Without stock, its backend is gone.
func build(stock string, edits ...string) *testsite.Site {
	files := maps.Clone(shop)
	for path, text := range files {
		files[path] = strings.NewReplacer(edits...).Replace(text)
	}
	answer := func(w http.ResponseWriter, _ *http.Request) {
		if stock == "" {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, stock)
	}
	return testsite.Serve(GinkgoTB(), testsite.Config{Files: files, Handlers: map[string]http.HandlerFunc{"/api/stock": answer}})
}

func filesIn(dir string) map[string]string {
	files := map[string]string{}
	Expect(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(content)
		}
		return err
	})).To(Succeed())
	return files
}

func copyOf(dir string) string {
	to := filepath.Join(GinkgoT().TempDir(), "baseline")
	Expect(os.CopyFS(to, os.DirFS(dir))).To(Succeed())
	return to
}

func against(site *testsite.Site, more ...gate.Option) []gate.Option {
	return append([]gate.Option{gate.Against(site.URL), gate.AllowPrivateNetwork()}, more...)
}

func check(ctx context.Context, dir string, site *testsite.Site, more ...gate.Option) *gate.Report {
	GinkgoHelper()
	report, err := baseline.Check(gatetest.Context(ctx), dir, against(site, more...)...)
	Expect(err).NotTo(HaveOccurred())
	return report
}

var _ = Describe("A baseline", Ordered, ContinueOnFailure, func() {
	var dir string
	var original *testsite.Site
	var recording *baseline.Recording
	record := func(ctx context.Context, dir string, site *testsite.Site) *baseline.Recording {
		GinkgoHelper()
		made, err := baseline.Record(gatetest.Context(ctx), site.URL, dir, gate.AllowPrivateNetwork(), baseline.Budget(25), baseline.Backend("/api/*"), gate.Seed(1), gate.Viewport(400, 300))
		Expect(err).NotTo(HaveOccurred())
		return made
	}
	BeforeAll(func(ctx SpecContext) {
		dir, original = filepath.Join(GinkgoT().TempDir(), "baseline"), build("In stock")
		recording = record(ctx, dir, original)
	})

	It("covers each page and branch, and follows no flagged link", func() {
		Expect(recording).To(And(HaveField("Gaps", BeEmpty()), HaveField("Pages", 2), HaveField("Coverage.Code", BeNumerically(">=", 90))))
		Expect(original.Paths()).NotTo(ContainElement("/logout"))
	})

	It("holds no port, and changes no byte when it is recorded again at another", func(ctx SpecContext) {
		before := filesIn(dir)
		Expect(before).NotTo(ContainElement(ContainSubstring(strings.TrimPrefix(strings.TrimSuffix(original.URL, "/"), "http://"))))
		Expect(record(ctx, dir, build("Sold out")).Changed).To(BeFalse())
		Expect(filesIn(dir)).To(Equal(before))
	})

	It("passes a harmless rebuild whose backend is gone", func(ctx SpecContext) {
		asked, rebuilt := len(original.Paths()), build("", "_a1", "_z9", "let count", "// a comment\nvar count")
		Expect(check(ctx, dir, rebuilt)).To(BeEquivalent())
		Expect(rebuilt.Paths()).NotTo(ContainElement("/api/stock"))
		Expect(original.Paths()).To(HaveLen(asked))
	})

	It("makes its evidence anew where its digests are another machine's", func(ctx SpecContext) {
		moved := copyOf(dir)
		for name, content := range filesIn(moved) {
			Expect(os.WriteFile(filepath.Join(moved, name), []byte(strings.ReplaceAll(content, `"digest":"`, `"digest":"x`)), 0o600)).To(Succeed())
		}
		before := filesIn(moved)
		Expect(check(ctx, moved, build(""), baseline.Shard("1/2"), baseline.PartialOK())).To(BeEquivalent())
		Expect(filesIn(moved)).To(Equal(before))
	})

	It("skips the journeys whose responses are unchanged", func(ctx SpecContext) {
		report := check(ctx, dir, build("", "30 days", "3 days"), baseline.Changed())
		Expect(report.Verdict).To(Equal(gate.Fail))
		Expect(report.Journeys).To(ContainElement(HaveField("Skipped", true)))
	})

	It("stops at a proven cause, but still takes the journeys that are served something else", func(ctx SpecContext) {
		report := check(ctx, dir, build("", "Free delivery", "Free returns"))
		Expect(report).To(And(HaveField("Causes", HaveLen(1)), HaveField("Notes", ContainElement(ContainSubstring("were not compared")))))
		Expect(check(ctx, dir, build("", "Free delivery", "Free returns", "30 days", "3 days")).Causes).To(HaveLen(2))
	})

	It("does not stop at a single change that is served only once", func(ctx SpecContext) {
		var served atomic.Bool
		help := func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Cache-Control", "no-store")
			if served.Swap(true) {
				fmt.Fprint(w, shop["/help"])
			} else {
				fmt.Fprint(w, strings.Replace(shop["/help"], "30 days", "3 days", 1))
			}
		}
		site := testsite.Serve(GinkgoTB(), testsite.Config{Files: shop, Handlers: map[string]http.HandlerFunc{"/help": help}})
		Expect(check(ctx, dir, site)).To(And(HaveField("Residual", BeEmpty()), HaveField("Verdict", gate.Incomplete)))
	})

	It("traces each of two causes to its line, and accepts one", func(ctx SpecContext) {
		own, meant := copyOf(dir), []string{"Free delivery", "Free returns"}
		both := build("", append([]string{"count >= 3", "count > 3"}, meant...)...)
		causes := check(ctx, own, both).Causes
		var offer gate.Cause
		Expect(causes).To(ContainElement(HaveField("Summary", And(ContainSubstring("Free delivery"), ContainSubstring("Free returns"))), &offer))
		Expect(causes).To(HaveLen(2))
		Expect(causes).To(ContainElement(And(HaveField("Steps", HaveLen(3)), HaveField("Film", HaveEach(HaveField("Screenshots.Replay", Not(BeEmpty())))),
			HaveField("Source", And(HaveField("Place.File", "cart.js"), HaveField("Place.Line", 4), HaveField("Proven", true))))))

		Expect(baseline.Accept(gatetest.Context(ctx), own, []string{offer.ID}, against(both)...)).To(HaveField("Remaining", HaveLen(1)))
		Expect(check(ctx, own, build("", meant...))).To(BeEquivalent())
		Expect(check(ctx, own, build(""), baseline.Shard("1/9")).Verdict).To(Equal(gate.Fail), "going back on what was accepted")
	})
})

var _ = Describe("The stored sample of version 1", func() {
	const sample = "testdata/v1"
	damaged := func(pattern string, change func(string) string) string {
		dir := copyOf(sample)
		files, _ := filepath.Glob(filepath.Join(dir, pattern))
		Expect(files).NotTo(BeEmpty())
		for _, file := range files {
			content, _ := os.ReadFile(file)
			Expect(os.WriteFile(file, []byte(change(string(content))), 0o600)).To(Succeed())
		}
		return dir
	}

	It("opens whole", func() {
		Expect(baseline.Open(sample)).To(HaveField("Journeys()", ContainElement(HaveField("Steps", ContainElement("click #more")))))
	})

	It("survives a checkout that converts line ends, and an editor's byte order mark", func() {
		Expect(baseline.Open(damaged("*/*", func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }))).NotTo(BeNil())
		Expect(baseline.Open(damaged("*.json", func(text string) string { return "\ufeff" + text }))).NotTo(BeNil())
	})

	DescribeTable("is refused, by the file's name,", func(pattern string, change func(string) string, message string) {
		Expect(baseline.Open(damaged(pattern, change))).Error().To(MatchError(MatchRegexp(message)))
	},
		Entry("with merge markers", "responses.json", func(text string) string { return "<<<<<<< ours\n" + text + "=======\n{}\n>>>>>>> theirs\n" }, `responses.json is damaged: it has merge markers.*clonegate record`),
		Entry("with a changed body", "bodies/*.js", func(text string) string { return text + ";" }, `bodies.\w+.js is damaged`),
		Entry("with half a journey", "journeys/*", func(text string) string { return text[:len(text)/2] }, `journeys.*json is damaged`),
		Entry("with a journey that leaves the app", "journeys/*", func(text string) string { return strings.Replace(text, `"name"`, `"start":"//evil.test/","name"`, 1) }, `journeys.*json is damaged`),
		Entry("of a newer version", "baseline.json", func(text string) string { return strings.Replace(text, `"version":1`, `"version":2`, 1) }, `baseline.json has version 2.*upgrade`),
	)

	It("is not recorded over a folder of other files", func(ctx SpecContext) {
		Expect(baseline.Record(ctx, "http://127.0.0.1:1/", "testdata")).Error().To(MatchError(ContainSubstring("is no baseline, so it is not replaced")))
	})
})

var _ = DescribeTable("A third party that gives no answer fails no unchanged app, when a page is loaded again under a seal:", func(ctx SpecContext, more ...gate.Option) {
	third := testsite.Serve(GinkgoTB(), testsite.Config{Handlers: map[string]http.HandlerFunc{"/font.css": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }}})
	gone := strings.Replace(third.URL, "127.0.0.1", "localhost", 1)
	site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{
		"/": `<!doctype html><link rel="stylesheet" href="` + gone + `/font.css"><button onclick="this.textContent = localStorage.gone = 'Deleted'">Delete</button>`,
	}})
	dir := filepath.Join(GinkgoT().TempDir(), "baseline")
	Expect(baseline.Record(gatetest.Context(ctx), site.URL, dir, append(more, gate.AllowPrivateNetwork(), baseline.Budget(12), gate.Viewport(400, 300))...)).NotTo(BeNil())
	Expect(baseline.Open(dir)).To(HaveField("Journeys()", ContainElement(HaveField("Steps", ContainElement(ContainSubstring("reload"))))))
	Expect(check(ctx, dir, site, more...).Residual).To(BeEmpty())
},
	Entry("one that is down"),
	Entry("one that is blocked", gate.OnlyHosts("127.0.0.1")),
)

var _ = It("Code that ends in a reload counts as run", func(ctx SpecContext) {
	site := testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{
		"/":       `<!doctype html><button id="again">Again</button><script src="/app.js"></script>`,
		"/app.js": `again.onclick = () => { sessionStorage.note = 'a text that is most of this file'; location.reload() }`,
	}})
	Expect(baseline.Record(ctx, site.URL, filepath.Join(GinkgoT().TempDir(), "baseline"), gate.AllowPrivateNetwork(), baseline.Budget(6))).To(HaveField("Coverage", And(HaveField("Code", 100), HaveField("ListenerExecution", 100))))
})
