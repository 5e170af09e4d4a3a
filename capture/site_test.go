package capture_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/config"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/sys/progress"
	"github.com/clonegate/clonegate/internal/testsite"
	"github.com/clonegate/clonegate/replay"
)

var local = capture.Options{AllowPrivateNetwork: true}

func pathsOf(dir, origin string) (paths []string) {
	GinkgoHelper()
	site, err := archive.OpenSite(dir)
	Expect(err).NotTo(HaveOccurred())
	for _, page := range site.Pages {
		paths = append(paths, strings.TrimPrefix(page.URL, origin))
	}
	return paths
}

var _ = Describe("A crawl", Ordered, ContinueOnFailure, func() {
	const styled = `<link rel=stylesheet href=/style.css>`
	var site *testsite.Site
	var dir string
	var result *capture.SiteResult
	BeforeAll(func(ctx SpecContext) {
		var refused atomic.Bool
		pages := files{
			"/": styled + `<a href=a#top>a</a> <a href="/a">again</a> <a href=/gone>dead</a> <a href=/logout>bye</a> <a href=/7>Delete it</a> <a href=/private>p</a>
				<a href=/blog/1>b</a> <a href="/a?access_token=s3cret0123456789abcd">t</a> <a href=https://elsewhere.test/>e</a> <a href=/file.bin>f</a>`,
			"/a":          styled + `<title>A</title><p>first</p><script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<a hidden href=busy>b</a>'), 2000)</script>`,
			"/listed":     styled + "<p>listed",
			"/style.css":  "p { color: teal }",
			"/robots.txt": "User-agent: *\nDisallow: /private",
		}
		site = testsite.Serve(GinkgoTB(), testsite.Config{Files: pages, Edits: []testsite.Edit{{From: "first", To: "other"}}, Handlers: map[string]http.HandlerFunc{
			"/sitemap.xml": func(w http.ResponseWriter, r *http.Request) {
				_, _ = w.Write([]byte("<sitemapindex><sitemap><loc>http://" + r.Host + "/more.gz</loc></sitemap></sitemapindex>"))
			},
			"/more.gz": func(w http.ResponseWriter, r *http.Request) {
				_, _ = w.Write([]byte(packed("gzip", "http://"+r.Host+"/listed")))
			},
			"/file.bin": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte{0, 1, 2}) },
			"/busy": func(w http.ResponseWriter, _ *http.Request) {
				if !refused.Swap(true) {
					w.WriteHeader(http.StatusTooManyRequests)
				}
				_, _ = w.Write([]byte("<p>at last <a href=/deep>d</a>"))
			},
		}})
		dir = filepath.Join(GinkgoT().TempDir(), "site")
		crawling := capture.Crawling{Exclude: []string{"/blog/"}, MaxDepth: 2}

		stopping, stop := context.WithCancel(gatetest.Context(ctx))
		_, err := capture.Site(progress.With(stopping, func(message string) {
			if strings.HasPrefix(message, "page 3,") {
				stop()
			}
		}), site.URL, dir, local, crawling)
		Expect(err).To(MatchError(ContainSubstring("keeps the 2 pages so far")))
		Expect(archive.Inspect(dir)).To(And(HaveField("Complete", false), HaveField("Integrity.OK", true)))
		journal, err := os.OpenFile(filepath.Join(dir, "site.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
		Expect(err).NotTo(HaveOccurred())
		Expect(journal.WriteString(`{"url": "http://half a li`)).Error().NotTo(HaveOccurred())
		journal.Close()

		result, err = capture.Site(gatetest.Context(ctx), site.URL, dir, local, crawling)
		Expect(err).NotTo(HaveOccurred())
	})

	It("follows links and sitemaps, and goes on after a stop without loading a page again", func() {
		Expect(result).To(And(HaveField("Complete", true), HaveField("Resumed", 2)))
		Expect(pathsOf(dir, site.URL)).To(Equal([]string{"/", "/listed", "/a", "/busy"}))
		Expect(slices.DeleteFunc(site.Paths(), func(path string) bool { return path != "/listed" })).To(HaveLen(1))
	})

	It("opens no link that may change something or is out of bounds, and says why", func() {
		Expect(site.Paths()).NotTo(ContainElement(BeElementOf("/logout", "/7", "/private", "/blog/1", "/deep")))
		var reasons []string
		for _, link := range result.Skipped {
			reasons = append(reasons, link.Reason)
		}
		Expect(reasons).To(HaveExactElements(ContainSubstring("dead"), ContainSubstring("logout"), ContainSubstring("Delete it"), ContainSubstring("robots.txt"),
			ContainSubstring("credential"), ContainSubstring("download"), ContainSubstring("deeper")))
		Expect(everyByteOf(dir)).NotTo(ContainSubstring("s3cret"))
	})

	It("stores a body once", func() {
		Expect(strings.Count(everyByteOf(dir), "color: teal")).To(Equal(1))
		Expect(archive.Inspect(dir)).To(And(HaveField("Complete", true), HaveField("Counts.Pages", 4)))
	})

	It("replays any page, with links that lead to the others", func(ctx SpecContext) {
		Expect(replay.Run(gatetest.Context(ctx), dir, replay.Options{Page: "/listed", Eval: `new Promise(done => {
			document.body.innerHTML = '<iframe name=view></iframe><a href=/a target=view>a</a>';
			document.querySelector('iframe').onload = () => done(view.document.title); document.links[0].click() })`})).To(HaveField("Value", MatchJSON(`"A"`)))
	})

	It("does not go on under other conditions, or from another start", func(ctx SpecContext) {
		other := local
		other.Settings.Locale = "fr-FR"
		Expect(capture.Site(ctx, site.URL, dir, other, capture.Crawling{})).Error().To(MatchError(ContainSubstring("give the same settings")))
		Expect(capture.Site(ctx, site.URL+"/a", dir, local, capture.Crawling{})).Error().To(MatchError(ContainSubstring("holds a crawl from")))
		Expect(archive.Inspect(dir)).To(HaveField("Complete", true))
	})

	It("gives each page its verdict, after an export and an import too", func(ctx SpecContext) {
		file, back := filepath.Join(GinkgoT().TempDir(), "site.wacz"), filepath.Join(GinkgoT().TempDir(), "back")
		Expect(archive.Export(ctx, dir, file)).To(HaveField("Pages", 4))
		Expect(archive.Import(ctx, file, back, archive.ImportOptions{})).To(HaveField("Complete", true))
		site.SetEdited(true)
		page, err := (&config.File{}).One(back, gate.Against(site.URL), gate.AllowPrivateNetwork(), gate.Passes(1))
		Expect(err).NotTo(HaveOccurred())
		pages, err := page.Site()
		Expect(err).NotTo(HaveOccurred())
		report, err := pages.Run(gatetest.Context(ctx), config.RunOptions{})
		Expect(err).NotTo(HaveOccurred())
		verdicts := map[string]gate.Verdict{}
		for _, result := range report.Pages {
			verdicts[result.Name] = result.Verdict
		}
		Expect(verdicts).To(Equal(map[string]gate.Verdict{"/": gate.Pass, "/listed": gate.Pass, "/a": gate.Fail, "/busy": gate.Pass}))
		Expect(gate.Check(ctx, back, page.Options()...)).Error().To(MatchError(ContainSubstring("holds 4 pages")))
	})

	It("is found damaged if a shared body is gone", func() {
		bodies, _ := filepath.Glob(filepath.Join(dir, "bodies", "*"))
		Expect(os.Remove(bodies[0])).To(Succeed())
		Expect(archive.Inspect(dir)).To(HaveField("Integrity.Missing", ConsistOf("bodies/"+filepath.Base(bodies[0]))))
	})
})

var _ = It("A crawl that its limit of pages ends is incomplete, and its gate is no PASS", func(ctx SpecContext) {
	site := serve(files{"/": "<a href=/a>a</a>", "/a": "<p>"})
	dir := filepath.Join(GinkgoT().TempDir(), "site")
	Expect(capture.Site(gatetest.Context(ctx), site.URL, dir, local, capture.Crawling{MaxPages: 1})).To(HaveField("ExitCode()", 2))
	page, _ := (&config.File{}).One(dir, gate.Against(site.URL), gate.AllowPrivateNetwork(), gate.Passes(1))
	pages, err := page.Site()
	Expect(err).NotTo(HaveOccurred())
	Expect(pages.Run(gatetest.Context(ctx), config.RunOptions{})).To(And(HaveField("Verdict", gate.Incomplete), HaveField("Pages", ContainElement(HaveField("Verdict", gate.Pass)))))
})

var _ = It("A crawl whose first page fails leaves nothing", func(ctx SpecContext) {
	parent := GinkgoT().TempDir()
	Expect(capture.Site(gatetest.Context(ctx), serve(files{}).URL, filepath.Join(parent, "site"), local, capture.Crawling{})).Error().To(MatchError(ContainSubstring("404")))
	Expect(os.ReadDir(parent)).To(BeEmpty())
})
