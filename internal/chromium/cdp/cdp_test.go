package cdp_test

import (
	"bufio"
	"io"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	protocol "github.com/chromedp/cdproto/cdp"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

func TestCDP(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "cdp")
}

type text struct{ Text string }

func send(s *cdp.Session) cdp.Reply[text] {
	return cdp.Send(s, protocol.Command[protocol.Empty, text]{Method: "A.b"}, protocol.Empty{})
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
		other, reply := send(root), send(root)
		say(answer)
		Expect(reply.Wait(ctx)).To(Equal(text{`,"sessionId":"x"}`}))
		Expect(other.Done()).NotTo(BeClosed())
	},
		Entry("from the browser", `{"id":2,"result":{"text":",\"sessionId\":\"x\"}"}}`),
		Entry("from a page", `{"id":2,"result":{"sessionId":"inner","text":",\"sessionId\":\"x\"}"},"sessionId":"S"}`),
		Entry("in another order", `{"sessionId":"S","result":{"text":",\"sessionId\":\"x\"}"},"id":2}`),
	)

	It("names the command that the browser refuses", func(ctx SpecContext) {
		reply := send(root)
		say(`{"id":1,"error":{"code":-32000,"message":"no"}}`)
		Expect(reply.Err(ctx)).To(MatchError("A.b: no"))
	})

	It("handles earlier events before a call returns", func(ctx SpecContext) {
		var heard []any
		page := root.Child("S")
		page.Handle(func(event any) { heard = append(heard, event) })
		reply := send(page)
		say(`{"method":"Page.frameDetached","params":{},"sessionId":"T"}`)
		say(`{"method":"Page.windowOpen","params":{"id":1,"result":{}},"sessionId":"S"}`)
		say(`{"id":1,"result":{},"sessionId":"S"}`)
		Expect(reply.Err(ctx)).To(Succeed())
		Expect(heard).To(HaveExactElements(cdp.WindowOpened{}))
	})

	It("takes the events, fields and values of a newer browser", func(ctx SpecContext) {
		var heard []any
		root.Handle(func(event any) { heard = append(heard, event) })
		reply := send(root)
		say(`{"method":"Page.invented","params":{}}`)
		say(`{"method":"Page.javascriptDialogOpening","params":{"added":[1],"hasBrowserHandler":{"now":"an object"},"type":"quiz","message":"half \ud83d"}}`)
		say(`{"id":1,"result":{"added":1,"text":"a"}}`)
		Expect(reply.Wait(ctx)).To(Equal(text{"a"}))
		Expect(heard).To(HaveExactElements(cdp.DialogOpened{Type: "quiz", Message: "half \ufffd"}))
	})

	It("turns a handler's panic into an error", func(ctx SpecContext) {
		root.Handle(func(any) { panic("oops") })
		reply := send(root)
		say(`{"method":"Page.windowOpen","params":{}}`)
		Expect(reply.Err(ctx)).To(MatchError(HavePrefix("internal error, please report it: oops")))
	})

	DescribeTable("fails pending and later calls", func(ctx SpecContext, end func(), cause error) {
		page := root.Child("S")
		reply := send(page)
		end()
		Eventually(reply.Done()).Should(BeClosed())
		Expect(reply.Err(ctx)).To(MatchError(cause))
		Expect(send(page).Err(ctx)).To(MatchError(cause))
	},
		Entry("when the browser ends", func() { answers.Close() }, cdp.ErrClosed),
		Entry("with the first cause of an abort", func() { root.Disconnect(io.ErrNoProgress); root.Disconnect(io.EOF) }, io.ErrNoProgress),
		Entry("when the page crashes", func() { say(`{"method":"Inspector.targetCrashed","params":{},"sessionId":"S"}`) }, cdp.ErrDetached),
		Entry("when the page closes", func() { say(`{"method":"Target.detachedFromTarget","params":{"sessionId":"S"}}`) }, cdp.ErrDetached),
	)
})
