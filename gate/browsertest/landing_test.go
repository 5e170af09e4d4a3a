package browsertest_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
	"github.com/clonegate/clonegate/reports/gatereport"
)

var _ = Describe("A page behind a sign-in", func() {
	const form = `<form><label>Email <input name=u></label><label>Password <input type=password></label><button>Go</button></form>`
	var site *testsite.Site
	BeforeEach(func() {
		site = testsite.Serve(GinkgoTB(), testsite.Config{
			Files: map[string]string{
				"/door":   testsite.Page(form, ""),
				"/meta":   testsite.Page(`<meta http-equiv=refresh content="2;url=/door">`, ""),
				"/routed": testsite.Page("", `setTimeout(() => { history.pushState(0, '', '/start'); document.body.innerHTML = '`+form+`' }, 500)`),
				"/shell":  testsite.Page("<p>Loading</p>", `fetch("/me")`),
				"/home":   testsite.Page(`<header>`+form+`</header><h1>Lamps</h1>`, ""),
			},
			Handlers: map[string]http.HandlerFunc{
				"/me":    testsite.Reply(http.StatusUnauthorized, "application/json", "{}"),
				"/moved": http.RedirectHandler("/door", http.StatusFound).ServeHTTP,
				"/":      http.RedirectHandler("/home", http.StatusFound).ServeHTTP,
				"/account": func(w http.ResponseWriter, r *http.Request) {
					body := form
					if r.Header.Get("Cookie") == "sid=good" {
						body = "<p>Balance 10</p>"
					}
					testsite.Reply(http.StatusOK, "text/html", testsite.Page(body, ""))(w, r)
				},
			},
		})
	})
	at := func(path string) string { return strings.TrimSuffix(site.URL, "/") + path }
	withCookie := func(more string) gate.Option {
		state := filepath.Join(GinkgoT().TempDir(), "state.json")
		Expect(os.WriteFile(state, []byte(`{"cookies": [{"name": "sid", "domain": "127.0.0.1", "path": "/", `+more+`}]}`), 0o600)).To(Succeed())
		return gate.Driving(capture.Options{AllowPrivateNetwork: true, Budgets: patience, StorageState: state})
	}

	DescribeTable("is no PASS", func(ctx SpecContext, path, landed string, comparison gate.Comparison) {
		report := check(ctx, at(path), gate.Against(at(path)), gate.Compare(comparison), gate.Interact(false))
		Expect(report).To(HaveVerdict(gate.Incomplete))
		Expect(gatereport.Summary(report)).To(Equal("the page asked for was never seen; both sides landed on a sign-in page at " + at(landed)))
	},
		Entry("after a late refresh", "/meta", "/door", gate.Strict),
		Entry("after a script changed the route", "/routed", "/start", gate.Visible),
	)

	It("passes only with a session that the server takes", func(ctx SpecContext) {
		Expect(check(ctx, at("/account"), gate.Against(at("/account")), withCookie(`"value": "stale"`))).To(HaveVerdict(gate.Incomplete))
		partitioned := withCookie(`"value": "good", "secure": true, "partitionKey": "http://127.0.0.1", "_crHasCrossSiteAncestor": false`)
		Expect(check(ctx, at("/account"), gate.Against(at("/account")), partitioned)).To(BeEquivalent())
	})

	It("is no PASS if its data is refused", func(ctx SpecContext) {
		Expect(check(ctx, at("/shell"), withCookie(`"value": "stale"`))).To(And(HaveVerdict(gate.Incomplete), HaveField("Sides.Live.Obstacle", "signed-out")))
	})

	It("gives no verdict with a storage state that has expired", func(ctx SpecContext) {
		Expect(gate.Check(ctx, at("/home"), gate.Passes(1), withCookie(`"value": "good", "expires": 1000`))).Error().To(MatchError(ContainSubstring("have expired (sid)")))
	})

	It("is captured as incomplete, and that archive proves nothing", func(ctx SpecContext) {
		result, err := capture.Page(ctx, at("/moved"), filepath.Join(GinkgoT().TempDir(), "a"), capture.Options{AllowPrivateNetwork: true, Budgets: patience, Interact: new(false)})
		Expect(err).NotTo(HaveOccurred())
		Expect(result).To(And(HaveField("ExitCode()", 2), HaveField("Landed", at("/door"))))
		Expect(check(ctx, result.Archive, gate.Against(at("/home")))).To(And(HaveVerdict(gate.Incomplete), HaveField("Sides.Live.Obstacle", "sign-in-page")))
	})

	It("is not one with a sign-in box in its header, and the report says where it moved", func(ctx SpecContext) {
		report := check(ctx, at("/"), gate.Against(at("/")), gate.Compare(gate.Visible), gate.Interact(false))
		Expect(report).To(And(BeEquivalent(), HaveField("Sides.Replay.Landed", at("/home"))))
	})
})
