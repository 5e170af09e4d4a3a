package extract_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/extract"
	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
	. "github.com/clonegate/clonegate/matchers"
	"github.com/clonegate/clonegate/replay"
)

// effect is what one node must say. Its source line has a comment with mark in it.
type effect struct {
	mechanism          extract.Mechanism
	target, file, mark string
	trigger            string
	durationMs         float64
	easing             string
}

var kinds = []struct {
	title string
	effect
}{
	{"keyframes in the middle of an inline sheet's first line", effect{extract.CSSKeyframes, "#first", "index.html", "first", "load", 1000, "ease"}},
	{"keyframes on a pseudo-element", effect{extract.CSSKeyframes, "#dotted::before", "page.css", "dotted", "load", 700, "ease-out"}},
	{"the later of two keyframes of one name", effect{extract.CSSKeyframes, "#twice", "page.css", "twice", "load", 1000, "linear"}},
	{"keyframes in an imported layer", effect{extract.CSSKeyframes, "#layered", "deep.css", "layered", "load", 1000, "ease"}},
	{"keyframes that a timer's class starts", effect{extract.CSSKeyframes, "#later", "page.css", "later", "timer", 100, "ease-in"}},
	{"keyframes on an element that is gone by the next checkpoint", effect{extract.CSSKeyframes, "#brief", "page.css", "brief", "timer", 50, "ease"}},
	{"keyframes in a style element that a script made", effect{extract.CSSKeyframes, "#injected", "page.js", "injected", "load", 1000, "ease"}},
	{"keyframes that a script put together", effect{extract.CSSKeyframes, "#inserted", "page.js", "inserted", "load", 1000, "ease"}},
	{"keyframes in a closed shadow root", effect{extract.CSSKeyframes, "#host >>> #shaded", "page.js", "shaded", "load", 1000, "ease"}},
	{"keyframes in a srcdoc frame", effect{extract.CSSKeyframes, "#embedded >>> #within", "index.html", "within", "load", 1000, "ease"}},
	{"a view timeline", effect{extract.ScrollTimeline, "#viewed", "page.css", "viewed", "scroll", 0, "linear"}},
	{"the transition that wins the cascade", effect{extract.CSSTransition, "#cascade", "page.css", "cascade", "click", 110, "ease-in"}},
	{"a transition to the hover before a click", effect{extract.CSSTransition, "#go", "page.css", "hovered", "hover", 150, "ease-out"}},
	{"a transition in longhands", effect{extract.CSSTransition, "#longhand", "page.css", "longhand", "click", 120, "ease"}},
	{"a transition in a style attribute", effect{extract.CSSTransition, "#attribute", "index.html", "attribute", "click", 130, "linear"}},
	{"a transition that a script set", effect{extract.CSSTransition, "#scripted", "page.js", "scripted", "click", 140, "ease"}},
	{"a constructed Animation", effect{extract.WAAPI, "#constructed", "page.js", "constructed", "load", 230, "ease-in"}},
	{"an animation that waits for a click", effect{extract.WAAPI, "#held", "page.js", "held", "click", 240, "ease-out"}},
	{"an inline script that has a sourceURL", effect{extract.WAAPI, "#named", "index.html", "named", "load", 250, "linear"}},
	{"a handler in an attribute", effect{extract.WAAPI, "#handled", "index.html", "handled", "click", 260, "linear"}},
	{"paused keyframes that a click resumes", effect{extract.CSSKeyframes, "#resumed", "page.css", "resumed", "click", 2000, "ease"}},
	{"a frame's inline script", effect{extract.WAAPI, "#inner >>> #framed", "frame.html", "framed", "load", 220, "linear"}},
	{"a srcdoc frame's script", effect{extract.WAAPI, "#embedded >>> #within", "index.html", "srcdoc", "load", 210, "linear"}},
	{"the first of two equal SMIL elements", effect{extract.SMIL, "#one", "index.html", "one", "load", 1000, "linear"}},
	{"the second of two equal SMIL elements", effect{extract.SMIL, "#two", "index.html", "two", "load", 1000, "linear"}},
	{"SMIL with a spline", effect{extract.SMIL, "#splined", "index.html", "splined", "load", 2000, "cubic-bezier(0.4, 0, 0.2, 1)"}},
	{"SMIL that a script begins", effect{extract.SMIL, "#begun", "index.html", "begun", "click", 300, "linear"}},
	{"the write in an interval, and not the one before it", effect{extract.ScriptFrame, "#interval", "page.js", "interval", "load", 400, "linear"}},
	{"a custom property", effect{extract.ScriptFrame, "#variable", "page.js", "variable", "load", 400, "linear"}},
	{"an SVG attribute", effect{extract.ScriptFrame, "#rolling", "page.js", "rolling", "load", 400, "linear"}},
	{"a write that follows the scroll position", effect{extract.ScriptFrame, "#follower", "page.js", "follower", "scroll", 0, ""}},
	{"the page's call into a library's loop", effect{extract.ScriptFrame, "#helped", "page.js", "helped", "click", 300, "cubic-bezier(0.333, 0, 0.667, 0.333)"}},
	{"a canvas that is drawn once", effect{extract.Canvas, "#still", "page.js", "still", "load", 0, ""}},
}

var _ = Describe("A page with many kinds of effect", Ordered, ContinueOnFailure, func() {
	var dir string
	var graph *extract.Graph

	BeforeAll(func(ctx SpecContext) {
		site := testsite.Serve(GinkgoTB(), testsite.Config{Dir: "testdata/kinds"})
		dir = captured(ctx, site.URL, clicking("#go", "#handled"))
		site.SetOffline(true)
		graph = extracted(ctx, dir, extract.Options{})
		Expect(site.OfflineContacts()).To(BeZero())
	})

	for _, kind := range kinds {
		It("traces "+kind.title, func() {
			Expect(graph).To(HaveBehaviour(kind.mechanism, kind.target, servedAt(kind.file, markedLine("kinds/"+kind.file, kind.mark)),
				HaveField("Trigger", kind.trigger), HaveField("Timing.DurationMs", kind.durationMs), HaveField("Easing", kind.easing)))
		})
	}

	It("invents nothing", func() {
		Expect(inventory(graph)).To(HaveLen(len(kinds)))
		Expect(graph.Partial).To(BeFalse())
	})

	It("gives the column in inline code", func() {
		Expect(graph).To(HaveBehaviour(extract.CSSKeyframes, "#first", HaveField("Site.Origin.Column", len("<style>#first { animation: first 1s infinite } @"))))
		Expect(graph).To(HaveBehaviour(extract.WAAPI, "#handled", HaveField("Site.Origin.Column", len(`  onclick="this.a`))))
	})

	It("names the library, and keeps its frames in the stack", func() {
		Expect(graph).To(HaveBehaviour(extract.ScriptFrame, "#helped", HaveField("Library", "helper"), HaveField("Measured", true),
			HaveField("Site.Stack", HaveExactElements(HaveField("Library", "helper"), HaveField("Library", "helper"), HaveField("Library", "")))))
	})

	It("lists what it cannot explain, and what never ran", func() {
		var listed []string
		for _, entry := range graph.Unrepresented {
			listed = append(listed, entry.Kind+" "+entry.Subject)
		}
		Expect(listed).To(ConsistOf("moved #counter", "declared waapi opacity on b", "declared smil cy on #idle", "declared @keyframes unused", "declared transition: opacity 900ms linear"))
	})

	It("lists the page's listeners and contexts, and none of its own", func() {
		Expect(graph.Observed.Listeners).To(ConsistOf(
			And(HaveField("Event", "scroll"), HaveField("Target", "window"), servedAt("page.js", markedLine("kinds/page.js", "listener"))),
			And(HaveField("Event", "click"), HaveField("Target", "#go"))))
		Expect(graph.Observed.CanvasContexts).To(ConsistOf(HaveField("Target", "#still")))
	})

	It("shows the page the same styles and errors under replay --instrument", func(ctx SpecContext) {
		result, err := replay.Run(gatetest.Context(ctx), dir, replay.Options{Instrument: true, Eval: "styleFacts"})
		Expect(err).NotTo(HaveOccurred())
		var facts string
		Expect(json.Unmarshal(result.Value, &facts)).To(Succeed())
		Expect(facts).To(MatchRegexp(`^true\|true\|color,top\|2\|color\|color: blue; top: 1px;\|1px\|true\|\[object CSSStyle\w+\]\|0\|10\|undefined$`))
		Expect(result.Observed).To(HaveKeyWithValue("effect", len(kinds)))
	})
})
