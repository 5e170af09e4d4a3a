package cdp_test

import (
	"bufio"
	"encoding/json"
	"io"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

func TestCDP(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "cdp")
}

var _ = Describe("A connection", func() {
	var root *cdp.Session
	var answers *io.PipeWriter
	say := func(message string) {
		_, err := answers.Write([]byte(message + "\x00"))
		Expect(err).NotTo(HaveOccurred())
	}

	BeforeEach(func() {
		var in *io.PipeReader
		in, answers = io.Pipe()
		root = cdp.Connect(in, bufio.NewWriter(io.Discard))
		DeferCleanup(answers.Close)
	})

	DescribeTable("gives each call its own result", func(ctx SpecContext, answer string) {
		other, reply := root.Post("A.other", nil), root.Post("A.wanted", nil)
		say(answer)
		var result struct{ Text string }
		Expect(reply.Wait(ctx, &result)).To(Succeed())
		Expect(result.Text).To(Equal(`,"sessionId":"x"}`))
		Expect(other.Done()).NotTo(BeClosed())
	},
		Entry("from the browser", `{"id":2,"result":{"text":",\"sessionId\":\"x\"}"}}`),
		Entry("from a page", `{"id":2,"result":{"sessionId":"inner","text":",\"sessionId\":\"x\"}"},"sessionId":"S"}`),
		Entry("in another order", `{"sessionId":"S","result":{"text":",\"sessionId\":\"x\"}"},"id":2}`),
	)

	It("names the command that the browser refuses", func(ctx SpecContext) {
		reply := root.Post("A.b", nil)
		say(`{"id":1,"error":{"code":-32000,"message":"no"}}`)
		Expect(reply.Wait(ctx, nil)).To(MatchError("A.b: no"))
	})

	It("handles earlier events before a call returns", func(ctx SpecContext) {
		var heard []string
		page := root.Child("S")
		page.Handle(func(method string, _ json.RawMessage) { heard = append(heard, method) })
		reply := page.Post("A.b", nil)
		say(`{"method":"A.elsewhere","params":{},"sessionId":"T"}`)
		say(`{"method":"A.happened","params":{"id":1,"result":{}},"sessionId":"S"}`)
		say(`{"id":1,"result":{},"sessionId":"S"}`)
		Expect(reply.Wait(ctx, nil)).To(Succeed())
		Expect(heard).To(HaveExactElements("A.happened"))
	})

	It("turns a handler's panic into an error", func(ctx SpecContext) {
		root.Handle(func(string, json.RawMessage) { panic("oops") })
		reply := root.Post("A.b", nil)
		say(`{"method":"A.happened","params":{}}`)
		Expect(reply.Wait(ctx, nil)).To(MatchError(HavePrefix("internal error, please report it: oops")))
	})

	DescribeTable("fails pending and later calls", func(ctx SpecContext, end func(), cause error) {
		page := root.Child("S")
		reply := page.Post("A.b", nil)
		end()
		Eventually(reply.Done()).Should(BeClosed())
		Expect(reply.Wait(ctx, nil)).To(MatchError(cause))
		Expect(page.Call(ctx, "A.c", nil, nil)).To(MatchError(cause))
	},
		Entry("when the browser ends", func() { answers.Close() }, cdp.ErrClosed),
		Entry("with the first cause of an abort", func() { root.Abort(io.ErrNoProgress); root.Abort(io.EOF) }, io.ErrNoProgress),
		Entry("when the page crashes", func() { say(`{"method":"Inspector.targetCrashed","params":{},"sessionId":"S"}`) }, cdp.ErrDetached),
		Entry("when the page closes", func() { say(`{"method":"Target.detachedFromTarget","params":{"sessionId":"S"}}`) }, cdp.ErrDetached),
	)
})
