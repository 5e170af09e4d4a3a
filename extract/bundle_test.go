package extract_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
)

var _ = Describe("A minified bundle of GSAP and three", Ordered, ContinueOnFailure, func() {
	var graph *extract.Graph
	from := func(file, mark string) types.GomegaMatcher {
		return writtenAt("bundle/"+file, markedLine("bundle/"+file, mark))
	}

	BeforeAll(func(ctx SpecContext) {
		site := testsite.Serve(GinkgoTB(), testsite.Config{Dir: "testdata/bundle", Files: esbuild("bundle=testdata/bundle/main.js")})
		graph = extracted(ctx, captured(ctx, site.URL, clicking("#open")), extract.Options{})
	})

	It("has these nodes and no others", func() {
		Expect(inventory(graph)).To(ConsistOf("webgl #stage", "gsap-timeline #box", "gsap-timeline #first", "gsap-timeline #second",
			"gsap-timeline object", "gsap-timeline #panel", "gsap-scrolltrigger #far", "gsap-scrolltrigger #pinned"))
		Expect(graph.Unrepresented).To(ConsistOf(HaveField("Subject", "gsap-timeline y on #open")))
	})

	It("resolves each tween to the page's call", func() {
		Expect(graph).To(HaveBehaviour(extract.GSAPTimeline, "#box", from("main.js", "box"), HaveField("Easing", "back.out(2)"), HaveField("Library", "gsap"),
			HaveField("Site.Original.Excerpt", HavePrefix("gsap.to('#box'")), HaveField("Site.Origin.URL", HaveSuffix("/bundle.js"))))
		Expect(graph).To(HaveBehaviour(extract.GSAPTimeline, "#second", from("main.js", "items"), HaveField("Easing", "power1.out"),
			HaveField("Timing.DurationMs", 200.0), HaveField("Timing.DelayMs", 100.0)))
		Expect(graph).To(HaveBehaviour(extract.GSAPTimeline, "object", from("main.js", "mesh"), HaveField("Timing.Iterations", HaveValue(Equal(2.0)))))
		Expect(graph).To(HaveBehaviour(extract.GSAPTimeline, "#panel", from("main.js", "panel"), HaveField("Trigger", "click")))
	})

	It("reads each ScrollTrigger", func() {
		Expect(graph).To(HaveBehaviour(extract.GSAPScrollTrigger, "#far", from("main.js", "far"),
			HaveField("ScrollTrigger.Start", "top 80%"), HaveField("ScrollTrigger.End", "bottom top"), HaveField("ScrollTrigger.ScrubSeconds", 0.5)))
		Expect(graph).To(HaveBehaviour(extract.GSAPScrollTrigger, "#pinned", from("main.js", "pinned"),
			HaveField("ScrollTrigger.Pin", true), HaveField("ScrollTrigger.ToggleActions", "play none none none")))
	})

	It("resolves the shaders, as three assembled them, to where they are written and used", func() {
		Expect(graph).To(HaveBehaviour(extract.WebGL, "#stage", from("scene.js", "render"), HaveField("Library", "three")))
		Expect(graph.Observed.CanvasContexts).To(ContainElement(And(HaveField("Type", "webgl2"), from("scene.js", "renderer"))))
		Expect(graph.Observed.Shaders).To(HaveLen(2))
		for _, shader := range graph.Observed.Shaders {
			Expect(strings.HasPrefix(shader.Source, "#version 300 es")).To(BeTrue())
			Expect(shader.Site.Original).To(original("scene.js", markedLine("bundle/scene.js", "render")))
			Expect(shader.WrittenAt).To(original("shaders.js", markedLine("bundle/shaders.js", shader.Type)))
		}
	})
})
