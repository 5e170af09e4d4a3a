package dossier_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/testsite"
)

var _ = Describe("Crawl", func() {
	BeforeEach(func() { testsite.Slow(GinkgoT()) })
	var (
		state   *dossier.State
		server  *httptest.Server
		asked   *sync.Map
		options dossier.CrawlOptions
	)
	const routes = `for (const path of ['/', '/gone', '/crash', '/items/:id', '/old', '/logout']) app.get(path, h);`

	BeforeEach(func() {
		state, asked = ingest(app(routes)+"-- public/help.html --\n"), &sync.Map{}
		options = dossier.CrawlOptions{}
		options.Browser.AllowPrivateNetwork, options.Browser.OnlyHosts = true, []string{"127.0.0.1"}
		server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			asked.Store(r.URL.Path, true)
			w.Header().Set("Content-Type", "text/html")
			switch r.URL.Path {
			case "/":
				fmt.Fprint(w, `<a href="/items/7#top">a</a><a href="/items/7?b">b</a><a href="/logout">c</a><a href="/help.html">d</a>
					<a href="https://127.0.0.1/other-origin">e</a><a href="/manual.pdf">f</a>
					<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<a href="/extra">g</a>'), 500); console.error('failed with password=hunter22')</script>`)
			case "/extra", "/help.html":
				fmt.Fprint(w, "here")
			case "/old":
				http.Redirect(w, r, "/extra", http.StatusFound)
			case "/crash":
				w.WriteHeader(http.StatusInternalServerError)
			default:
				http.NotFound(w, r)
			}
		}))
		DeferCleanup(server.Close)
	})
	wasAsked := func(path string) bool {
		_, found := asked.Load(path)
		return found
	}

	It("records what it saw, and opens a case only where source and site disagree", func(ctx context.Context) {
		var reported sync.Map
		ctx = progress.With(ctx, func(message string) { reported.Store(message, true) })
		Expect(dossier.Crawl(ctx, state.Root, server.URL, options)).To(And(
			HaveField("RoutesVisited", 7), HaveField("Disagreements", 3), HaveField("Failed", 0), HaveField("Avoided", ConsistOf("/logout"))))
		_, announced := reported.Load("visiting page 2, /items/7")
		Expect(announced).To(BeTrue())
		Expect(wasAsked("/logout") || wasAsked("/manual.pdf")).To(BeFalse())

		state = reingest(state.Root, "")
		Expect(state.Evidence.Site.Pages).To(ContainElements(
			And(HaveField("Path", "/"), HaveField("ConsoleErrors", ConsistOf(And(ContainSubstring("failed with"), Not(ContainSubstring("hunter22")))))),
			And(HaveField("Route", "GET /items/:id"), HaveField("Status", 404), HaveField("LinkedFrom", "/")),
			And(HaveField("Path", "/old"), HaveField("RedirectedTo", "/extra")),
		))
		Expect(state.Open()).To(ConsistOf(
			HaveField("Evidence", ConsistOf(HaveField("Text", "The site answers 200 for /extra, but the source has no such route."))),
			HaveField("Evidence", ConsistOf(HaveField("Text", "The source has GET /gone, but the site answers 404 for /gone."))),
			HaveField("Evidence", ConsistOf(HaveField("Text", "The source has GET /crash, but the site answers 500 for /crash."))),
		))
		Expect(reingest(state.Root, app(routes+"app.get('/extra', h);")).Open()).To(HaveLen(2))
	})

	It("records the status of a download and of an empty answer", func(ctx context.Context) {
		server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				w.WriteHeader(http.StatusNoContent)
				return
			}
			w.Header().Set("Content-Disposition", "attachment")
			fmt.Fprint(w, "a,b")
		})
		options.MaxPages = 2
		Expect(dossier.Crawl(ctx, state.Root, server.URL, options)).To(And(HaveField("RoutesVisited", 2), HaveField("Failed", 0)))
		Expect(load(state.Root).Evidence.Site.Pages).To(HaveExactElements(HaveField("Status", 204), HaveField("Status", 200)))
	})

	It("counts what lies beyond its limit", func(ctx context.Context) {
		options.MaxPages = 1
		Expect(dossier.Crawl(ctx, state.Root, server.URL, options)).To(And(
			HaveField("RoutesVisited", 1), HaveField("RoutesWithConsoleErrors", 1), HaveField("Unvisited", 6)))
	})

	It("saves nothing when the address is private and not allowed", func(ctx context.Context) {
		options.Browser.AllowPrivateNetwork = false
		Expect(dossier.Crawl(ctx, state.Root, server.URL, options)).Error().To(MatchError(ContainSubstring("private address")))
		Expect(wasAsked("/")).To(BeFalse())
		Expect(load(state.Root).Evidence.Site).To(BeNil())
	})

	It("saves nothing when the first page does not load", func(ctx context.Context) {
		server.Config.Handler = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		Expect(dossier.Crawl(ctx, state.Root, server.URL, options)).Error().To(MatchError(ContainSubstring("did not load")))
		Expect(load(state.Root).Evidence.Site).To(BeNil())
	})
})
