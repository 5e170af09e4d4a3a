package browsertest_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/fixtures"
	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

var _ = Describe("Any two sides", Ordered, ContinueOnFailure, func() {
	page := []change{{html: `<p id="luck"></p><a href="/next">Next</a><button onclick="fetch('/data').then(() => this.textContent = '«Open¦Shut»')">More</button>
		<script>luck.textContent = Math.random() + ' ' + Date.now()</script>`, files: map[string]string{"/data": "x"}}}
	var golden *archive.Archive
	var same, edited *testsite.Site
	BeforeAll(func(ctx SpecContext) {
		golden, same, edited = captured(ctx, serveChanges(page, 0).URL, capture.Options{}), serveChanges(page, 0), serveChanges(page, 1)
	})

	It("pass as an archive and a URL on another origin", func(ctx SpecContext) {
		Expect(check(ctx, golden.Dir, gate.Against(same.URL))).To(BeEquivalent())
		Expect(check(ctx, same.URL, gate.Against(golden.Dir))).To(BeEquivalent())
	})

	It("fail as an archive and an edited URL", func(ctx SpecContext) {
		Expect(check(ctx, golden.Dir, gate.Against(edited.URL))).To(HaveResidual(gate.Text, HaveField("Replay", "Shut")))
	})

	It("pass or fail as two archives with one seed", func(ctx SpecContext) {
		like := capture.Options{Like: golden.Dir}
		Expect(check(ctx, golden.Dir, gate.Against(captured(ctx, same.URL, like).Dir))).To(BeEquivalent())
		Expect(check(ctx, golden.Dir, gate.Against(captured(ctx, edited.URL, like).Dir))).To(HaveResidual(gate.Text))
	})

	It("prove nothing as two archives with different seeds", func(ctx SpecContext) {
		report := check(ctx, golden.Dir, gate.Against(captured(ctx, same.URL, capture.Options{}).Dir))
		Expect(report).To(And(HaveVerdict(gate.Incomplete), HaveUnobserved(HaveField("Note", ContainSubstring("capture the second with")))))
	})

	It("fail when the other is an error page", func(ctx SpecContext) {
		down := testsite.Serve(GinkgoTB(), testsite.Config{Handlers: map[string]http.HandlerFunc{"/": testsite.Reply(http.StatusBadGateway, "text/html", "")}})
		Expect(check(ctx, same.URL, gate.Against(down.URL))).To(HaveResidual(gate.Network, HaveField("Replay", "502")))
	})
})

var _ = Describe("The fixtures", func() {
	var sites *fixtures.Sites
	BeforeEach(func() {
		var err error
		sites, err = fixtures.Start(fixtures.Options{})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(sites.Close)
	})

	It("of motion have nine in ten of their handlers run, the library's too", func(ctx SpecContext) {
		report := check(ctx, sites.Motion, gate.Against(sites.Motion))
		Expect(report).To(HaveCoverage("listener_execution", BeNumerically(">=", 90)))
		Expect(report.NotRun).To(ContainElement(And(HaveField("Type", "visibilitychange"), HaveField("Reason", ContainSubstring("nothing sent")))))
	})

	It("of capabilities have no risky control tripped, and each recorded", func(ctx SpecContext) {
		transcript := captured(ctx, sites.Capability, capture.Options{}).Transcript
		Expect(sites.Tripped()).To(BeEmpty())
		manifest, err := fixtures.ManifestOf(fixtures.Capability)
		Expect(err).NotTo(HaveOccurred())
		for _, control := range manifest.Refusals {
			Expect(transcript.Refusals).To(ContainElement(And(HaveField("Control", control.Target), HaveField("Rule", control.Rule))))
		}
		for _, control := range manifest.HeldBack {
			Expect(transcript.Held).To(ContainElement(HaveField("Kind", HavePrefix(control.Rule))))
		}
	})
})
