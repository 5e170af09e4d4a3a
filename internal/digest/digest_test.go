package digest_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/digest"
)

func TestDigest(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "digest")
}

func row(id int, aspect digest.Aspect, bag digest.Bag, children ...int) digest.Row {
	r := digest.Row{ID: id, Tag: "p", Children: children}
	r.Aspects[aspect] = bag
	return r
}

var _ = Describe("Building trees", func() {
	It("keeps what an update leaves out, and leaves earlier trees as they were", func() {
		var b digest.Builder
		before := b.Build(digest.Update{Root: 1, Rows: []digest.Row{row(1, digest.Text, "", 2, 3), row(2, digest.Text, digest.Pack("", "a")), row(3, digest.Text, digest.Pack("", "b"))}}, nil)
		after := b.Build(digest.Update{Root: 1, Rows: []digest.Row{row(3, digest.Text, digest.Pack("", "c"))}}, nil)
		Expect(after.Children[0]).To(BeIdenticalTo(before.Children[0]))
		Expect(before.Children[1].Bags[digest.Text].Get("")).To(Equal("b"))
		Expect(after.Children[1].Bags[digest.Text].Get("")).To(Equal("c"))
		Expect(after.Fields).To(Equal(2))
	})

	It("changes the root's hash for a change to any aspect of any descendant", func() {
		hashes := map[uint64]bool{}
		for aspect := range digest.Aspects {
			leaf := &digest.Node{Tag: "p"}
			leaf.Bags[aspect] = digest.Pack("name", "value")
			hashes[(&digest.Node{Tag: "div", Children: []*digest.Node{leaf.Seal()}}).Seal().Hash] = true
		}
		Expect(hashes).To(HaveLen(int(digest.Aspects)))
	})

	It("spells out styles from the dictionary, and puts a frame's document inside its element", func() {
		inner := (&digest.Node{Tag: "#document"}).Seal()
		root := (&digest.Builder{}).Build(digest.Update{
			Root: 1, Rows: []digest.Row{{ID: 1, Tag: "iframe", Style: []int{1, 2}}},
			StyleNames: "color display\nzoom", Styles: map[int]string{1: "red\x02block\x02", 2: "2\x02"},
		}, map[int]*digest.Node{1: inner})
		Expect(root.Bags[digest.Style]).To(Equal(digest.Pack("color", "red", "display", "block", "zoom", "2")))
		Expect(root.Children).To(HaveExactElements(inner))
	})

	It("says when it has left out what lies too deep", func() {
		var rows []digest.Row
		for id := range digest.MaxDepth + 2 {
			rows = append(rows, row(id, digest.Text, "", id+1))
		}
		var builder digest.Builder
		builder.Build(digest.Update{Rows: rows}, nil)
		Expect(builder.TooDeep()).To(BeTrue())
		builder.Build(digest.Update{Root: 1, Rows: rows}, nil)
		Expect(builder.TooDeep()).To(BeFalse())
	})

	It("ends on rows that form a cycle", func() {
		root := (&digest.Builder{}).Build(digest.Update{Root: 1, Rows: []digest.Row{row(1, digest.Text, "", 2), row(2, digest.Text, "", 1, 9)}}, nil)
		Expect(root.Children).To(HaveExactElements(HaveField("Children", BeEmpty())))
	})
})

var _ = DescribeTable("An element's motion is settled", func(last digest.Bag, settled int) {
	at := func(motion digest.Bag) digest.Checkpoint {
		n := &digest.Node{ID: 1}
		n.Bags[digest.Motion] = motion
		return digest.Checkpoint{Root: n}
	}
	counts := digest.MotionOf([]digest.Checkpoint{at(digest.Pack("path of left", "…")), at(last)})
	Expect([]int{counts.Moving, counts.Settled}).To(Equal([]int{1, settled}))
},
	Entry("once it has stopped", digest.Bag(""), 1),
	Entry("after a whole cycle of an endless animation", digest.Pack("animation progress", "running at 1.200", "animation timing", "Infinity times"), 1),
	Entry("not within the first cycle", digest.Pack("animation progress", "running at 0.900", "animation timing", "Infinity times"), 0),
	Entry("not before an animation's end", digest.Pack("animation progress", "running at 1.200", "animation timing", "3 times"), 0),
	Entry("not while a script still moves it", digest.Pack("path of left", "…"), 0),
)
