package rebuild_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/dossier/internal/repotest"
	"github.com/clonegate/clonegate/dossier/rebuild"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/guard"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/pack"
	"github.com/clonegate/clonegate/gate"
)

var _ = Describe("Verify", func() {
	var pkg string
	var server *httptest.Server
	var asked []string

	BeforeEach(func() {
		pkg, asked = repotest.New(GinkgoT(), read("testdata", "package-v1.txtar")), nil
		var turn sync.Mutex
		server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			turn.Lock()
			defer turn.Unlock()
			asked = append(asked, r.Method+" "+r.URL.Path)
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `"pong"`)
		}))
		DeferCleanup(server.Close)
	})

	It("opens a package of version 1, and waits for the server and warms it before any test", func(ctx SpecContext) {
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{URL: server.URL})).To(And(
			HaveField("Verdict", gate.Pass), HaveField("Visible.Passed", 1), HaveField("Sealed", false)))
		server.Close()
		Expect(asked).To(Equal([]string{"GET /no-such-path", "OPTIONS /ping", "OPTIONS /ping", "GET /ping"}))
	})

	DescribeTable("does not pass a package of version 1", func(ctx SpecContext, file, old, changed, reason string) {
		repotest.Write(GinkgoT(), pkg, "-- "+file+" --\n"+strings.Replace(read(pkg, file), old, changed, 1))
		Expect(guard.Lock(pkg, pack.Locked, nil)).NotTo(BeNil())
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{URL: server.URL})).To(And(
			HaveField("Verdict", gate.Incomplete), HaveField("Unproven", ConsistOf(HavePrefix(reason)))))
	},
		Entry("whose tests saw only refusals", "tests/visible/get-ping.test.js", "answers 200", "answers 401", "GET /ping: No trusted test"),
		Entry("whose tests may have seen only an empty list", "tests/visible/get-ping.test.js", "'pong');", "'pong');\n  expect([]).toStrictEqual([]);", "GET /ping: This package"),
		Entry("with a route that has no test", pack.UntestedFile, `"contracts": []`, `"contracts": [{"route": "GET /a", "reason": "No answer."}]`, "GET /a: No trusted test"),
	)

	It("refuses a storage state that no page would use", func(ctx SpecContext) {
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{URL: server.URL, StorageState: "state.json"})).Error().To(MatchError(ContainSubstring("would be ignored")))
	})

	It("has no verdict when nothing answers at the URL", func(ctx SpecContext) {
		server.Close()
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{URL: server.URL})).Error().To(MatchError(ContainSubstring("nothing answers at " + server.URL)))
		Expect(new(rebuild.Verification).ExitCode()).To(Equal(3))
	})

	It("fails a page that has the right words and another look", func(ctx SpecContext) {
		inColour := func(colour string) string {
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/ping" {
					server.Config.Handler.ServeHTTP(w, r)
					return
				}
				_, _ = io.WriteString(w, `<!doctype html><title>Notes</title><h1 style="color: `+colour+`">Notes</h1>`)
			}))
			DeferCleanup(site.Close)
			return site.URL
		}
		Expect(capture.Page(ctx, inColour("darkgreen"), filepath.Join(pkg, "spec/archive"), capture.Options{AllowPrivateNetwork: true})).Error().NotTo(HaveOccurred())
		repotest.Write(GinkgoT(), pkg, "-- spec/pages.json --\n"+`{"version": 1, "pages": [{"route": "GET /", "path": "/", "archive": "spec/archive"}]}`)
		Expect(guard.Lock(pkg, pack.Locked, nil)).NotTo(BeNil())
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{URL: inColour("crimson")})).To(HaveField("Failed", ConsistOf("The page / differs from its archive.")))
	})

	It("does not pass a page that has no archive", func(ctx SpecContext) {
		repotest.Write(GinkgoT(), pkg, "-- spec/pages.json --\n"+`{"version": 1, "pages": [], "uncaptured": ["/about"]}`)
		Expect(guard.Lock(pkg, pack.Locked, nil)).NotTo(BeNil())
		Expect(rebuild.Verify(ctx, pkg, rebuild.VerifyOptions{URL: server.URL})).To(And(
			HaveField("Verdict", gate.Incomplete), HaveField("Unproven", ConsistOf(ContainSubstring("/about has no archive")))))
	})
})
