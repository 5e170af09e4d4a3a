package capture_test

import (
	"context"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestCapture(t *testing.T) {
	testsite.Slow(t)
	gatetest.RunSpecs(t, "capture")
}

type files = map[string]string

func serve(all files) *testsite.Site { return testsite.Serve(GinkgoTB(), testsite.Config{Files: all}) }

func captured(ctx context.Context, url string, options capture.Options) (*capture.Result, *archive.Archive) {
	GinkgoHelper()
	options.AllowPrivateNetwork = true
	result, err := capture.Page(gatetest.Context(ctx), url, filepath.Join(GinkgoT().TempDir(), "archive"), options)
	Expect(err).NotTo(HaveOccurred())
	a, err := archive.Open(result.Archive)
	Expect(err).NotTo(HaveOccurred())
	return result, a
}

func everyByteOf(dir string) string {
	GinkgoHelper()
	var all strings.Builder
	Expect(fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		all.Write(content)
		return err
	})).To(Succeed())
	return all.String()
}

var _ = Describe("Page", func() {
	It("records what the page saw and used", func(ctx SpecContext) {
		site := serve(files{
			"/": testsite.Page(`<iframe id="f" src="/frame"></iframe><script src="/app.js"></script>`,
				`out.attachShadow({mode: 'closed'}); new Worker('/worker.js'); alert('hello'); setTimeout(() => f.remove(), 1000)`),
			"/frame": "framed", "/worker.js": "", "/app.js": "//# sourceMappingURL=app.js.map", "/app.js.map": "{}",
		})
		settings := archive.Settings{Width: 800, Height: 600, Scale: 2, Locale: "th-TH", TimeZone: "Asia/Bangkok", ColorScheme: "dark", ReducedMotion: "reduce", UserAgent: "agent", Epoch: 1e12, Seed: 7}
		result, a := captured(ctx, site.URL, capture.Options{Settings: settings})
		Expect(result.ExitCode()).To(BeZero())
		Expect(a.Environment.Observed).To(Equal(settings))
		Expect(a.Capabilities).To(Equal(archive.Capabilities{
			ServiceWorker: archive.Absent, WebSocket: archive.Absent, ClosedShadowRoot: archive.Present, DeclaredSourceMap: archive.Present,
		}))
		Expect(a.Targets).To(ConsistOf(
			HaveField("Kind", "page"),
			And(HaveField("URL", site.URL+"/frame"), HaveField("Parent", 1), HaveField("WentMs", HaveValue(BeNumerically("~", 1000, 128)))),
			And(HaveField("Kind", "worker"), HaveField("WentMs", BeNil())),
		))
		Expect(a.Transcript.Dialogs).To(ConsistOf(HaveField("Message", "hello")))
		Expect(a.Entries).To(ContainElement(And(HaveField("URL", site.URL+"/app.js.map"), HaveField("Status", http.StatusOK))))
	})

	It("records a popup, and sends nothing for it", func(ctx SpecContext) {
		site := serve(files{"/": testsite.Page("", `const popup = open('/popup'); setTimeout(() => get('/closed-' + popup.closed), 4000)`)})
		_, a := captured(ctx, site.URL, capture.Options{})
		Expect(a.Targets).To(ContainElement(And(HaveField("Kind", "popup"), HaveField("URL", site.URL+"/popup"))))
		Expect(site.Paths()).To(And(ContainElement("/closed-false"), HaveEach(BeElementOf("/", "/closed-false"))))
	})

	It("logs in, and keeps no credential", func(ctx SpecContext) {
		site := serve(files{"/": testsite.Page("", `get('/api?access_token=' + localStorage.token, {method: 'POST', body: localStorage.token})`)})
		state := filepath.Join(GinkgoT().TempDir(), "state.json")
		Expect(os.WriteFile(state, []byte("\uFEFF"+`{"cookies": [{"name": "id", "value": "cookie-hush", "domain": "127.0.0.1", "path": "/", "expires": -1}],
			"origins": [{"origin": "`+site.URL+`", "localStorage": [{"name": "token", "value": "stored-hush"}]}]}`), 0o600)).To(Succeed())
		result, _ := captured(ctx, strings.Replace(site.URL, "//", "//me:url-hush@", 1), capture.Options{StorageState: state})
		Expect(site.Requests()).To(ContainElement(And(HaveField("Query", "access_token=stored-hush"), HaveField("Header", And(
			HaveKeyWithValue("Cookie", ConsistOf("id=cookie-hush")), HaveKeyWithValue("Authorization", ConsistOf("Basic bWU6dXJsLWh1c2g=")),
		)))))
		Expect(everyByteOf(result.Archive)).NotTo(MatchRegexp("hush|bWU6dXJs"))
		Expect(result.Warning).To(ContainSubstring("this page was signed in"))
	})

	DescribeTable("ends when it has spent its budget of", func(ctx SpecContext, reason string, budgets archive.Budgets, script string) {
		site := serve(files{"/": testsite.Page("", script), "/big.txt": strings.Repeat("x", 1<<20)})
		result, a := captured(ctx, site.URL, capture.Options{Budgets: budgets})
		Expect(result.ExitCode()).To(Equal(2))
		Expect(a.Termination.Reason).To(Equal(reason))
		Expect(a.Capabilities.WebSocket).To(Equal(archive.Undetermined))
	},
		Entry("height", "budget-height", archive.Budgets{Height: 3000}, `(onscroll = () => out.style.height = scrollY + 2000 + 'px')()`),
		Entry("nodes", "budget-nodes", archive.Budgets{Nodes: 50}, `setInterval(add, 10)`),
		Entry("events", "budget-events", archive.Budgets{Events: 10}, `setInterval(get, 100, '/poll')`),
		Entry("bytes", "budget-bytes", archive.Budgets{Bytes: 1 << 19}, `get('/big.txt')`),
		Entry("time", "budget-time", archive.Budgets{WallMs: 1500}, `(onscroll = () => out.style.height = scrollY + 2000 + 'px')()`),
	)

	Describe("leaves nothing for", func() {
		refuses := func(ctx context.Context, url string, allowPrivate bool, message string) {
			GinkgoHelper()
			parent := GinkgoT().TempDir()
			_, err := capture.Page(gatetest.Context(ctx), url, filepath.Join(parent, "archive"), capture.Options{AllowPrivateNetwork: allowPrivate})
			Expect(err).To(MatchError(MatchRegexp(message)))
			Expect(os.ReadDir(parent)).To(BeEmpty())
		}
		It("a private address", func(ctx SpecContext) {
			site := serve(files{"/": "page"})
			refuses(ctx, site.URL, false, `127\.0\.0\.1.*allowPrivateNetwork`)
			Expect(site.Paths()).To(BeEmpty())
		})
		It("a bad certificate", func(ctx SpecContext) {
			refuses(ctx, testsite.Serve(GinkgoTB(), testsite.Config{HTTPS: true}).URL, true, "bad certificate.*caFile")
		})
		It("a site that is down", func(ctx SpecContext) {
			site := serve(nil)
			site.SetOffline(true)
			refuses(ctx, site.URL, true, "check that the server is up")
		})
		It("an error page", func(ctx SpecContext) {
			broken := map[string]http.HandlerFunc{"/": testsite.Reply(http.StatusInternalServerError, "text/html", "oops")}
			refuses(ctx, testsite.Serve(GinkgoTB(), testsite.Config{Handlers: broken}).URL, true, "answered 500")
		})
		It("a URL that is not http", func(ctx SpecContext) { refuses(ctx, "ftp://127.0.0.1/", true, "not a valid http or https URL") })
	})
})
