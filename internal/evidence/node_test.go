package evidence_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/evidence"
)

func row(id int, aspect evidence.Aspect, bag evidence.Bag, children ...int) evidence.Row {
	r := evidence.Row{ID: id, Tag: "p", Children: children}
	r.Aspects[aspect] = bag
	return r
}

var _ = Describe("Building trees", func() {
	It("keeps what an update leaves out, and leaves earlier trees as they were", func() {
		var b evidence.Builder
		before := b.Build(evidence.Update{Root: 1, Rows: []evidence.Row{row(1, evidence.Text, "", 2, 3), row(2, evidence.Text, evidence.Pack("", "a")), row(3, evidence.Text, evidence.Pack("", "b"))}}, nil)
		after := b.Build(evidence.Update{Root: 1, Rows: []evidence.Row{row(3, evidence.Text, evidence.Pack("", "c"))}}, nil)
		Expect(after.Children[0]).To(BeIdenticalTo(before.Children[0]))
		Expect(before.Children[1].Bags[evidence.Text].Get("")).To(Equal("b"))
		Expect(after.Children[1].Bags[evidence.Text].Get("")).To(Equal("c"))
		Expect(after.Fields).To(Equal(2))
	})

	It("changes the root's hash for a change to any aspect of any descendant", func() {
		hashes := map[uint64]bool{}
		for aspect := range evidence.Aspects {
			leaf := &evidence.Node{Tag: "p"}
			leaf.Bags[aspect] = evidence.Pack("name", "value")
			hashes[(&evidence.Node{Tag: "div", Children: []*evidence.Node{leaf.Seal()}}).Seal().Hash] = true
		}
		Expect(hashes).To(HaveLen(int(evidence.Aspects)))
	})

	It("spells out styles from the dictionary, and puts a frame's document inside its element", func() {
		inner := (&evidence.Node{Tag: "#document"}).Seal()
		root := (&evidence.Builder{}).Build(evidence.Update{
			Root: 1, Rows: []evidence.Row{{ID: 1, Tag: "iframe", Style: []int{1, 2}}},
			StyleNames: "color display\nzoom", Styles: map[int]string{1: "red\x02block\x02", 2: "2\x02"},
		}, map[int]*evidence.Node{1: inner})
		Expect(root.Bags[evidence.Style]).To(Equal(evidence.Pack("color", "red", "display", "block", "zoom", "2")))
		Expect(root.Children).To(HaveExactElements(inner))
	})

	It("says when it has left out what lies too deep", func() {
		var rows []evidence.Row
		for id := range evidence.MaxDepth + 2 {
			rows = append(rows, row(id, evidence.Text, "", id+1))
		}
		var builder evidence.Builder
		builder.Build(evidence.Update{Rows: rows}, nil)
		Expect(builder.TooDeep()).To(BeTrue())
		builder.Build(evidence.Update{Root: 1, Rows: rows}, nil)
		Expect(builder.TooDeep()).To(BeFalse())
	})

	It("ends on rows that form a cycle", func() {
		root := (&evidence.Builder{}).Build(evidence.Update{Root: 1, Rows: []evidence.Row{row(1, evidence.Text, "", 2), row(2, evidence.Text, "", 1, 9)}}, nil)
		Expect(root.Children).To(HaveExactElements(HaveField("Children", BeEmpty())))
	})
})

var _ = DescribeTable("An element's motion is settled", func(last evidence.Bag, settled int) {
	at := func(motion evidence.Bag) evidence.Checkpoint {
		n := &evidence.Node{ID: 1}
		n.Bags[evidence.Motion] = motion
		return evidence.Checkpoint{Root: n}
	}
	counts := evidence.MotionOf([]evidence.Checkpoint{at(evidence.Pack("path of left", "…")), at(last)})
	Expect([]int{counts.Moving, counts.Settled}).To(Equal([]int{1, settled}))
},
	Entry("once it has stopped", evidence.Bag(""), 1),
	Entry("after a whole cycle of an endless animation", evidence.Pack("animation progress", "running at 1.200", "animation timing", "Infinity times"), 1),
	Entry("not within the first cycle", evidence.Pack("animation progress", "running at 0.900", "animation timing", "Infinity times"), 0),
	Entry("not before an animation's end", evidence.Pack("animation progress", "running at 1.200", "animation timing", "3 times"), 0),
	Entry("not while a script still moves it", evidence.Pack("path of left", "…"), 0),
)
