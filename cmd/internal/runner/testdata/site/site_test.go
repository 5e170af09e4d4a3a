// Package site is a user's suite, with a spec for each way that a run can end. The scripts pick them by label.
package site

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
	"github.com/clonegate/clonegate/gate/gatetest"
	. "github.com/clonegate/clonegate/matchers"
)

func TestSite(t *testing.T) { gatetest.RunSpecs(t, "site") }

var url string

var _ = BeforeSuite(func() {
	var visits atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		price := "10 EUR"
		switch r.URL.RawQuery {
		case "dear":
			price = "99 EUR"
		case "noisy":
			price = fmt.Sprint(visits.Add(1))
		}
		fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,"><p id="price">%s</p>`, price)
	}))
	DeferCleanup(server.Close)
	url = server.URL
})

var quick = []gate.Option{gate.AllowPrivateNetwork(), gate.Passes(1), gate.Viewport(320, 240)}

var _ = It("replays", Label("example"), func(ctx SpecContext) {
	report := gatetest.Check(ctx, url, gate.AllowPrivateNetwork())
	Expect(report).To(BeEquivalent())
})

var _ = It("expects a FAIL", Label("pass"), func(ctx SpecContext) {
	Expect(gatetest.Check(ctx, url, append(quick, gate.Against(url+"?dear"))...)).To(HaveResidual(gate.Text, OnTarget("#price")))
})

var _ = It("finds another price", Label("fail"), func(ctx SpecContext) {
	Expect(gatetest.Check(ctx, url, append(quick, gate.Against(url+"?dear"))...)).To(BeEquivalent())
})

var _ = It("meets noise", Label("incomplete"), func(ctx SpecContext) {
	Expect(gatetest.Check(ctx, url+"?noisy", append(quick, gate.Passes(2))...)).To(BeEquivalent())
})

var _ = It("has no golden", Label("none"), func(ctx SpecContext) {
	gatetest.CheckGolden(ctx, url, "testdata/absent.archive")
})

var _ = It("is left open", Label("open"), func() {
	Eventually(&gate.Report{Verdict: gate.Incomplete}).WithTimeout(time.Millisecond).Should(Not(BeEquivalent()))
})

var _ = It("miscounts", Label("ordinary"), func() { Expect(1).To(Equal(2)) })

var _ = It("panics", Label("panic"), func() { panic("oops") })

var _ = It("hangs", Label("hang"), func(ctx SpecContext) { <-ctx.Done() }, SpecTimeout(10*time.Millisecond))

var _ = It("stands alone", Label("top"), func() { Expect(url).NotTo(BeEmpty()) })

var _ = Describe("steps", Ordered, Label("quick"), func() {
	done := 0
	It("one", func() { done++ })
	It("two", func() { Expect(done).To(Equal(1)) })
})

var _ = DescribeTable("sums", Label("quick"), func(n int) { Expect(n).To(BeNumerically(">", 0)) }, Entry("a (1)", 1), Entry("b", 2), Entry("c", 3))
