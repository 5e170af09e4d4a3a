package traffic

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/archive"
)

var _ = Describe("Stream", func() {
	var s *Stream
	due := func(ctx context.Context) int64 {
		if at, ok := s.Due(ctx, 60_000); ok {
			return at
		}
		return -1
	}
	BeforeEach(func(ctx SpecContext) {
		s = newStream()
		s.anchors[0].real = time.Now().Add(-time.Minute)
		s.Sync(ctx, 0, 100)
	})

	It("hears a message after a long silence", func(ctx SpecContext) {
		s.hear(message{heard: s.anchors[0].real.Add(5 * time.Second)})
		Expect(due(ctx)).To(BeEquivalentTo(5100))
	})
	It("ignores what piled up while it waited for its guide", func(ctx SpecContext) {
		s.plan = []archive.Message{{Sent: true}}
		s.hear(message{heard: time.Now().Add(-time.Second)})
		s.notePageMessage("ping", "ping", false)
		s.Sync(ctx, 1, 500)
		Expect(due(ctx)).To(BeEquivalentTo(-1))
	})
	It("listens after a repeated message only until it is answered as before", func(ctx SpecContext) {
		s.write = func(message) error { return nil }
		ping := func(n int) bool {
			s.notePageMessage("ping", "ping", false)
			s.Sync(ctx, n, int64(n)*2500)
			return s.isAnsweredAsBefore()
		}
		Expect([]bool{ping(1), ping(2)}).To(Equal([]bool{false, true}))
		s.hear(message{})
		s.Deliver(5000)
		Expect(ping(3)).To(BeFalse())
	})

	Describe("replayed", func() {
		strays := 0
		BeforeEach(func() {
			strays = 0
			s.replayed, s.plan, s.onStray = true, []archive.Message{{Sent: true, Digest: "ask"}, {AfterMs: 40}}, func() { strays++ }
			s.hear(message{data: []byte("answer")})
		})
		It("answers only after the message that it answered", func(ctx SpecContext) {
			Expect(due(ctx)).To(BeEquivalentTo(-1))
			s.notePageMessage("ask", "ask", false)
			s.Sync(ctx, 1, 2000)
			Expect(due(ctx)).To(BeEquivalentTo(2040))
		})
		It("does not answer another message", func(ctx SpecContext) {
			s.notePageMessage("other", "other", false)
			s.Sync(ctx, 1, 2000)
			Expect(due(ctx)).To(BeEquivalentTo(-1))
			Expect(strays).To(Equal(1))
		})
	})
})
