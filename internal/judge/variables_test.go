package judge

import (
	"fmt"

	g "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/traffic"
)

var _ = g.Describe("A made-up value", func() {
	id := func(n int) string { return fmt.Sprintf("%08x-6f0a-4c55-9d0e-0a1b2c3d4e5f", n) }
	const product = 999
	// order is the page of one order, with a link to another and one to a product.
	order := func(own, linked, product int, text string) *pass.Result {
		link := func(name string, to, row int) *evidence.Node {
			return having(line(name, text, row), evidence.DOM, "id", name, "href", "/"+name+"/"+id(to))
		}
		result := passOf(documentOf(having(element("form", ""), evidence.DOM, "action", "/order/"+id(own)), link("order", linked, 0), link("product", product, 1)))
		result.Secrets = redact.NewSecrets(nil)
		return result
	}
	right := func(n int) *pass.Result { return order(n, n, product, "Lamp") }
	gated := func(found Evidence, all ...Option) *Report {
		if found.Setup == nil {
			found.Setup = &pass.Setup{}
		}
		report, err := Passes(found, optionsOf(all...))
		Expect(err).NotTo(HaveOccurred())
		return report
	}
	against := func(copies ...*pass.Result) *Report {
		return gated(Evidence{Live: []*pass.Result{right(1), right(2)}, Replay: copies})
	}

	g.It("needs no allow entry", func() {
		Expect(against(right(3), right(4)).Verdict).To(Equal(Pass))
	})

	g.It("must be repeated where the reference repeats it", func() {
		report := against(order(3, 4, product, "Lamp"), order(5, 6, product, "Lamp"))
		Expect(report.Residual).To(ConsistOf(And(HaveField("Live", "/order/{uuid-1}"), HaveField("Replay", "/order/{uuid-2}"))))
	})

	g.It("does not excuse an id that the reference never changes", func() {
		Expect(against(order(3, 3, 998, "Lamp"), order(4, 4, 998, "Lamp")).Verdict).To(Equal(Fail))
		Expect(against(order(3, 3, 998, "Lamp")).Verdict).To(Equal(Fail))
	})

	g.It("must be made up by the copy too", func() {
		Expect(against(right(3), right(3)).Verdict).To(Equal(Fail))
	})

	g.It("stays unstable where a visitor reads it", func() {
		shown := func(n int) *pass.Result { return order(n, n, product, "Order "+id(n)) }
		copies := []*pass.Result{shown(3), shown(4)}
		copies[0].Files = []*source.File{source.NewFile("/", source.Markup, "<p>Order "+id(3), nil)}
		report := gated(Evidence{Live: []*pass.Result{shown(1), shown(2)}, Replay: copies})
		Expect(report.Verdict).To(Equal(Incomplete))
		Expect(report.SuggestedMasks).To(ConsistOf(HaveField("Pattern", HavePrefix("Order ([0-9a-f]{8}"))))
	})

	g.It("is known in a single pass from what earlier ones showed", func() {
		known := against(right(3)).Variables()
		digest := func(result *pass.Result) string {
			summaries, _, err := Summarise(Evidence{Replay: []*pass.Result{result}, Setup: &pass.Setup{}, Variables: known}, optionsOf())
			Expect(err).NotTo(HaveOccurred())
			return summaries[0].Digest
		}
		Expect(digest(right(7))).To(Equal(digest(right(1))))
		Expect(digest(order(7, 8, product, "Lamp"))).NotTo(Equal(digest(right(1))))
		Expect(digest(order(7, 7, 998, "Lamp"))).NotTo(Equal(digest(right(1))))
	})

	g.It("is not guessed at in an archive", func() {
		archived := right(1)
		archived.Replayed = true
		Expect(gated(Evidence{Live: []*pass.Result{archived, archived}, Replay: []*pass.Result{right(3), right(4)}}).Verdict).To(Equal(Incomplete))
	})

	g.It("is put down to a missing reset where writes went out", func() {
		var passes []*pass.Result
		for _, count := range []string{"1", "2", "1", "2"} {
			result := pricedPass("0", count)
			result.Secrets = redact.NewSecrets(nil)
			result.Traffic = []traffic.Record{{Step: 1, Entry: archive.Entry{Method: "POST", URL: "http://shop.test/orders", Status: 200, Outcome: archive.Answered}}}
			passes = append(passes, result)
		}
		found := Evidence{Live: passes[:2], Replay: passes[2:]}
		Expect(gated(found)).To(And(HaveField("Notes", ContainElement(ContainSubstring("resetUrl"))), HaveField("SuggestedAllows", BeEmpty())))
		found.Setup = &pass.Setup{Driving: settings.Driving{Server: settings.Server{ResetURL: "/reset"}}}
		Expect(gated(found).Notes).NotTo(ContainElement(ContainSubstring("resetUrl")))
	})
})
