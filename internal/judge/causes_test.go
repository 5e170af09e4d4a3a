package judge

import (
	g "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = g.It("One word that changes in many rows is one cause", func() {
	row := func(id, live, replay string) Field {
		return Field{Field: "text:" + id, Kind: Text, Target: id, Live: live, Replay: replay}
	}
	Expect(Group([]Field{row("#a", "1 apple each", "1 pear each"), row("#b", "2 apple", "2 pear"), row("#c", "3 apple", "4 apple")}, nil)).To(HaveExactElements(HaveLen(2), HaveLen(1)))
})

var _ = g.It("A difference in looks does not swallow what a later step does", func() {
	ring, menu := Field{Field: "pixels:screen", Kind: Pixels, Step: 1}, Field{Field: "text:#menu", Kind: Text, Target: "#menu", Live: "Open", Step: 3}
	Expect(Group([]Field{ring, menu}, nil)).To(HaveLen(2))
	ring.Step = 4
	Expect(Group([]Field{menu, ring}, nil)).To(HaveLen(1))
})

var _ = g.It("A missing row is led by its text, and not by what its styles drew", func() {
	box, text := Field{Kind: Text, Live: "<generated content at 0 0 9 9> color: red"}, Field{Kind: Text, Live: "<text>Milk"}
	Expect(LeadOf([]Field{box, text})).To(Equal(text))
})
