package gatetest_test

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/mxschmitt/playwright-go"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/playwrightdriver"
	"github.com/clonegate/clonegate/internal/testsite"
)

var _ = Describe("an archive under Playwright", Ordered, func() {
	var site *testsite.Site
	var captured *capture.Result
	BeforeAll(func(ctx SpecContext) {
		site = testsite.Serve(GinkgoTB(), testsite.Config{Files: map[string]string{
			"/": testsite.Page(`<link rel="stylesheet" href="/style.css"><p id="clock">early</p><button id="more">Show more</button>`, `
				setTimeout(() => { clock.textContent = "late"; }, 60000);
				more.onclick = async () => add(await get("/more.txt"));`),
			"/style.css": `#clock { color: rgb(1, 2, 3) }`,
			"/more.txt":  "from the archive",
		}})
		var err error
		captured, err = capture.Page(gatetest.Context(ctx), site.URL+"/", filepath.Join(GinkgoT().TempDir(), "page.archive"),
			capture.Options{AllowPrivateNetwork: true, Settings: archive.Settings{Width: 400, Height: 300, ColorScheme: "dark"}})
		Expect(err).NotTo(HaveOccurred())
		site.SetOffline(true)
	})
	AfterEach(func() { Expect(site.OfflineContacts()).To(BeZero()) })

	Describe("as a page", func() {
		var page *gatetest.Page
		BeforeEach(func(ctx SpecContext) {
			var err error
			page, err = gatetest.OpenArchive(ctx, captured.Archive)
			Expect(err).NotTo(HaveOccurred())
		})

		It("answers a click's request while time stands still, and moves time on request", func() {
			Expect(page.URL()).To(Equal(site.URL + "/"))
			Expect(page.Evaluate(`[innerWidth, matchMedia("(prefers-color-scheme: dark)").matches]`)).To(Equal([]any{400, true}))
			Expect(page.Locator("#more").Click()).To(Succeed())
			Expect(page.Locator("#out p").TextContent()).To(Equal("from the archive"))
			Expect(page.Evaluate("performance.now()")).To(BeZero())

			Expect(page.Advance(59 * time.Second)).To(Succeed())
			Expect(page.Locator("#clock").TextContent()).To(Equal("early"))
			Expect(page.Advance(time.Second)).To(Succeed())
			Expect(page.Locator("#clock").TextContent()).To(Equal("late"))
			Expect(page.Elapsed()).To(Equal(time.Minute))
			Expect(page.Screenshot()).To(HavePrefix("\x89PNG"))

			Expect(page.Evaluate(`fetch("/unrecorded").then(() => "served", () => "aborted")`)).To(Equal("aborted"))
			Expect(page.Stop()).To(ConsistOf(HaveField("URL", site.URL+"/unrecorded")))
			Expect(page.Advance(0)).To(MatchError(ContainSubstring("the page is closed")))
		})

		It("is told from a second page, which ends with its context", func(ctx SpecContext) {
			limited, cancel := context.WithCancelCause(ctx)
			defer cancel(nil)
			second, err := gatetest.OpenArchive(limited, captured.Archive)
			Expect(err).NotTo(HaveOccurred())
			Expect(second.Advance(time.Minute)).To(Succeed())
			Expect(second.Locator("#clock").TextContent()).To(Equal("late"))
			Expect(page.Locator("#clock").TextContent()).To(Equal("early"))

			cancel(errors.New("spec timeout occurred"))
			Expect(second.Evaluate("new Promise(() => {})")).Error().To(MatchError(playwright.ErrTargetClosed))
		})
	})

	It("has a network.har that Playwright's own RouteFromHAR serves", func(ctx SpecContext) {
		driver, err := playwrightdriver.Start(ctx)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(driver.Stop)
		chromium, err := chromium.Get(gatetest.Context(ctx), chromium.Attachable)
		Expect(err).NotTo(HaveOccurred())
		endpoint, err := chromium.Endpoint()
		Expect(err).NotTo(HaveOccurred())
		connection, err := driver.Chromium.ConnectOverCDP(endpoint)
		Expect(err).NotTo(HaveOccurred())
		page, err := connection.NewPage()
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(page.Close)

		Expect(page.RouteFromHAR(captured.HAR, playwright.PageRouteFromHAROptions{NotFound: playwright.HarNotFoundAbort})).To(Succeed())
		Expect(page.Goto(captured.URL)).Error().NotTo(HaveOccurred())
		Expect(page.Locator("#clock").Evaluate("p => getComputedStyle(p).color", nil)).To(Equal("rgb(1, 2, 3)"))
		Expect(page.Locator("#more").Click()).To(Succeed())
		Expect(page.Locator("#out p").TextContent()).To(Equal("from the archive"))
	})
})
