package judge

import (
	"image"

	g "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
)

var _ = g.Describe("An allow entry", func() {
	g.DescribeTable("is refused",
		func(entry Allow, message string) {
			_, err := gather([]Option{Allowing(entry)})
			Expect(err).To(MatchError(ContainSubstring(message)))
		},
		g.Entry("without a rationale", Allow{Field: "text:#a", Rationale: " ", Category: "platform"}, "has no rationale"),
		g.Entry("without a known category", Allow{Field: "text:#a", Rationale: "x", Category: "misc"}, `has the category "misc"`),
		g.Entry("without a field or a selector", allowField(""), "needs either"),
		g.Entry("without kinds", allowSelector("#a"), "list the kinds"),
		g.Entry("with an unknown kind", allowSelector("#a", "colour"), `unknown kind "colour"`),
		g.Entry("with a kind that no element has", allowSelector("#a", Network), "belongs to no element"),
		g.Entry("for the body", allowSelector("#a, BODY > *", Text), "is wholesale"),
		g.Entry("with a selector that is no CSS", allowSelector("#a >> b", Text), "not valid CSS"),
		g.Entry("for every text", allowField("text:*"), "is wholesale"),
		g.Entry("for every request", allowField("network:GET /*"), "is wholesale"),
		g.Entry("for every field", allowField("*"), "does not name a field"),
		g.Entry("for the whole screen", allowField("pixels:viewport"), "is wholesale"),
	)

	g.It("keeps what it covers in the report, and out of stable_fields", func() {
		report := judged(pricedEvidence("10", "99"), Allowing(allowField("text:#price")))
		Expect(report.Verdict).To(Equal(Pass))
		Expect(report.Allowed).To(ConsistOf(And(HaveField("Replay", "99"), HaveField("AllowedBy.Rationale", "it varies"))))
		Expect(report.Coverage.StableFields).To(BeNumerically("<", 100))
		Expect(report.UnusedAllows).To(BeEmpty())
	})

	g.It("covers the field that it names, and no other", func() {
		for _, field := range []string{"text:#pri", "text:#pr.ce", "style:#price", "text:#title"} {
			report := judged(pricedEvidence("10", "99"), Allowing(allowField(field)))
			Expect(report.Verdict).To(Equal(Fail), field)
		}
		Expect(judged(pricedEvidence("10", "99"), Allowing(allowField("text:#pri*"))).Verdict).To(Equal(Pass))
	})

	g.It("is unused if it names nothing, and not because its noise did not show", func() {
		unused := func(entry Allow) []Allow { return judged(pricedEvidence("10", "10"), Allowing(entry)).UnusedAllows }
		Expect(unused(allowField("text:#price"))).To(BeEmpty())
		Expect(unused(allowSelector("#price", Text))).To(BeEmpty())
		Expect(unused(allowField("text:#pri"))).To(HaveLen(1))
		Expect(unused(allowSelector("#gone", Text))).To(HaveLen(1))
		Expect(unused(Allow{Field: "text:#price", Category: "platform", Rationale: "it differs there"})).To(HaveLen(1))
	})

	g.It("covers its kinds inside its elements, and nothing else", func() {
		page := func(title, price string) *pass.Result {
			return passOf(documentOf(line("title", title, 0), element("div", "offer", line("price", price, 1))))
		}
		Expect(judged(evidenceOf(page("a", "10"), page("a", "99")), Allowing(allowSelector("#offer", Text))).Verdict).To(Equal(Pass))
		Expect(judged(evidenceOf(page("a", "10"), page("a", "99")), Allowing(allowSelector("#offer", Style))).Verdict).To(Equal(Fail))
		Expect(judged(evidenceOf(page("a", "10"), page("b", "10")), Allowing(allowSelector("#offer", Text))).Verdict).To(Equal(Fail))
	})

	g.Describe("that looks narrow", func() {
		app := func(class string) *evidence.Node {
			return documentOf(ofClass(element("div", "app", line("a1", "Lamps", 0), line("a2", "10", 1)), class))
		}
		refusal := func(entry Allow, passes ...*pass.Result) error {
			return refuseWholesale([]Allow{entry}, comparison{live: passes}, Strict)
		}
		entry := allowSelector(".x", Text)

		g.It("is wholesale if it holds all of either side's content", func() {
			Expect(refusal(entry, passOf(app("")), passOf(app("x")))).To(MatchError(ContainSubstring("covers 90% or more")))
			Expect(refusal(allowField("text:#a*"), passOf(app("")))).To(MatchError(ContainSubstring("covers 90% or more")))
		})

		g.It("is wholesale if it ever matches the body", func() {
			later := element("#document", "", element("html", "", ofClass(element("body", ""), "x")))
			Expect(refusal(entry, passOf(app(""), later))).To(MatchError(ContainSubstring("matches <html> or <body> at 0.3 s")))
		})

		g.It("is wholesale if its one element fills the viewport", func() {
			Expect(refusal(entry, passOf(documentOf(ofClass(having(element("canvas", ""), evidence.Layout, "box", "0 0 200 120"), "x"))))).NotTo(Succeed())
		})

		g.It("may name a page's only text, or all that shows while it loads", func() {
			spinner := documentOf(ofClass(line("a", "Loading", 0), "x"), ofClass(line("b", "...", 1), "x"))
			Expect(refusal(entry, passOf(documentOf(ofClass(line("a", "x", 0), "x"))))).To(Succeed())
			Expect(refusal(entry, passOf(spinner, app("")))).To(Succeed())
		})
	})
})

var _ = g.Describe("Suggested entries", func() {
	suggest := func(e comparison, all ...Option) ([]Allow, bool) {
		return suggestAllows(e, optionsOf(all...), judged(e, all...).Unstable)
	}
	selecting := func(selector string, kinds ...Kind) Allow {
		return Allow{Selector: selector, Kinds: kinds, Category: "server-variation"}
	}
	twice := func(a, b *pass.Result) comparison { return evidenceOf(a, b, a, a) }

	g.It("reach the boxes that the noise only carried along", func() {
		page := func(text, box, below string) *pass.Result {
			return passOf(documentOf(line("title", "Lamps", 0), having(line("quote", text, 1), evidence.Layout, "box", box), having(line("price", "10", 2), evidence.Layout, "box", below)))
		}
		entries, settles := suggest(twice(page("short", "0 30 100 20", "0 60 100 20"), page("long", "0 30 100 40", "0 80 100 20")))
		Expect(settles).To(BeTrue())
		Expect(entries).To(Equal([]Allow{selecting("#quote", Text, Layout, Pixels), selecting("#price", Layout, Pixels)}))
	})

	g.It("find the element behind noise in pixels alone", func() {
		entries, settles := suggest(twice(pricedPass("10"), showing(pricedPass("10"), screenshot(patch{image.Rect(10, 35, 20, 45), 9}))))
		Expect(settles).To(BeTrue())
		Expect(entries).To(Equal([]Allow{selecting("#price", Pixels)}))
	})

	g.It("select the host of a shadow root, and do without a class that varies", func() {
		page := func(noise string) *pass.Result {
			return passOf(documentOf(line("title", "Lamps", 0),
				element("x-clock", "clock", element("#shadow-root", "", line("", noise, 1))), having(line("", "Hi", 2), evidence.DOM, "class", noise)))
		}
		entries, settles := suggest(twice(page("a"), page("b")))
		Expect(settles).To(BeTrue())
		Expect(entries).To(ConsistOf(selecting("#clock", Text, Pixels), selecting("body > p:nth-of-type(2)", DOM, Pixels)))
	})

	g.It("go beside the user's own", func() {
		page := func(noise string) *pass.Result {
			return passOf(documentOf(line("ad", noise, 0), line("price", noise, 1), line("title", "Lamps", 2)))
		}
		entries, settles := suggest(twice(page("a"), page("b")), Allowing(allowSelector("#ad", Text)))
		Expect(settles).To(BeTrue())
		Expect(entries).To(Equal([]Allow{selecting("#price", Text, Pixels)}))
	})

	g.It("name the field where a selector would be wholesale", func() {
		page := func(noise string) *pass.Result {
			return passOf(documentOf(having(element("div", "app", line("a", "x", 0), line("b", "y", 1)), evidence.Style, "color", noise)))
		}
		entries, settles := suggest(twice(page("red"), page("blue")))
		Expect(settles).To(BeTrue())
		Expect(entries).To(Equal([]Allow{{Field: "style:#app[color]", Category: "server-variation"}}))
	})

	g.It("fall short, and say so, sooner than cover a large container", func() {
		page := documentOf(line("title", "Lamps", 0), having(element("main", "rest", line("price", "10", 1)), evidence.Layout, "box", "0 30 200 90"))
		entries, settles := suggest(twice(passOf(page), showing(passOf(page), screenshot(patch{image.Rect(150, 90, 160, 100), 9}))))
		Expect(entries).To(BeEmpty())
		Expect(settles).To(BeFalse())
	})
})
