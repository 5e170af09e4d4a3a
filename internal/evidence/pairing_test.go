package evidence

import (
	"flag"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

func TestEvidence(t *testing.T) {
	RegisterFailHandler(Fail)
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true", "rapid.shrinktime": "1s"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	RunSpecs(t, "evidence")
}

// siblings reads elements written as tag:text or tag#id:text.
func siblings(words ...string) (nodes []*Node) {
	for _, word := range words {
		name, text, _ := strings.Cut(word, ":")
		tag, id, _ := strings.Cut(name, "#")
		n := &Node{Tag: tag, Label: word}
		if n.Bags[Text] = Pack("", text); id != "" {
			n.Bags[DOM] = Pack("id", id)
		}
		nodes = append(nodes, n.Seal())
	}
	return nodes
}

// aligned writes each slot as its elements, with - for a pass that has none and ? for an ambiguous one.
func aligned(passes ...string) (rows []string) {
	var children [][]*Node
	for _, pass := range passes {
		children = append(children, siblings(strings.Fields(pass)...))
	}
	for _, slot := range Align(children) {
		var words []string
		for _, n := range slot.Nodes {
			if words = append(words, "-"); n != nil {
				words[len(words)-1] = n.Label
			}
		}
		if slot.Ambiguous {
			words = append(words, "?")
		}
		rows = append(rows, strings.Join(words, " "))
	}
	return rows
}

var anySiblings = rapid.SliceOfN(rapid.SampledFrom([]string{"p:a", "p:b", "p:c", "li:a", "li:b", "p#x:a", "p#x:b", "li#y:c"}), 0, 8)

func holds(property func(*rapid.T, Gomega)) {
	rapid.Check(GinkgoT(), func(t *rapid.T) { property(t, NewWithT(t)) })
}

var _ = Describe("Align", func() {
	It("pairs by id when the text has changed", func() {
		Expect(aligned("p#x:a p#y:b", "p:new p#x:c p#y:d")).To(Equal([]string{"- p:new", "p#x:a p#x:c", "p#y:b p#y:d"}))
	})

	It("reports the ambiguous rather than guess", func() {
		Expect(aligned("p:a p:b", "p:c")).To(Equal([]string{"p:a - ?", "p:b - ?", "- p:c ?"}))
	})

	It("never pairs different tags", func() {
		Expect(aligned("p:a", "li:a")).To(Equal([]string{"p:a -", "- li:a"}))
	})

	It("shows a swap as a difference", func() {
		Expect(aligned("p:a p:b", "p:b p:a")).To(HaveLen(3))
	})

	It("keeps every element of every pass, once and in order", func() {
		holds(func(t *rapid.T, g Gomega) {
			var passes [][]*Node
			for _, words := range rapid.SliceOfN(anySiblings, 1, 5).Draw(t, "passes") {
				passes = append(passes, siblings(words...))
			}
			slots := Align(passes)
			for pass, children := range passes {
				var kept []*Node
				for _, slot := range slots {
					if n := slot.Nodes[pass]; n != nil {
						g.Expect(n.Tag).To(Equal(slot.First().Tag))
						kept = append(kept, n)
					}
				}
				g.Expect(slices.Equal(kept, children)).To(BeTrue())
			}
		})
	})

	It("makes one slot of one inserted node", func() {
		holds(func(t *rapid.T, g Gomega) {
			before := anySiblings.Draw(t, "before")
			extra := rapid.SampledFrom([]string{"p:new", "p:a", "li:b", "p#x:a"}).Draw(t, "extra")
			after := slices.Insert(slices.Clone(before), rapid.IntRange(0, len(before)).Draw(t, "at"), extra)
			rows := aligned(strings.Join(before, " "), strings.Join(after, " "))
			g.Expect(slices.DeleteFunc(rows, func(row string) bool { return strings.Fields(row)[0] == strings.Fields(row)[1] })).To(Equal([]string{"- " + extra}))
		})
	})

	It("treats passes that saw the same alike, so that a steady side never looks unstable", func() {
		holds(func(t *rapid.T, g Gomega) {
			live, replay := strings.Join(anySiblings.Draw(t, "live"), " "), strings.Join(anySiblings.Draw(t, "replay"), " ")
			for _, row := range aligned(live, live, replay, replay, replay) {
				words := strings.Fields(row)
				g.Expect([]string{words[1], words[3], words[4]}).To(Equal([]string{words[0], words[2], words[2]}))
			}
		})
	})
})

var _ = Describe("Metamorphic", func() {
	It("repeats with its seed, and can tell a poor way of pairing", func() {
		result := Metamorphic(7, 50)
		Expect(Metamorphic(7, 50)).To(Equal(result))
		Expect(Metamorphic(8, 50).Elements).NotTo(Equal(result.Elements))
		Expect(result.LostByPosition).To(BeNumerically(">", 0))
	})
})

var _ = Describe("Two sides' siblings", func() {
	lacks := func(passes ...string) bool {
		var children [][]*Node
		for _, pass := range passes {
			children = append(children, siblings(strings.Fields(pass)...))
		}
		return slices.ContainsFunc(AlignSides(children, 2), func(s Slot) bool { return slices.Contains(s.Nodes, nil) })
	}

	It("pair by place where a side varies by itself", func() {
		Expect(lacks("p:a p:b p:c", "p:b p:c p:a", "p:c p:a p:b", "p:b p:a p:c")).To(BeFalse())
	})

	It("pair by content where each side is steady", func() {
		Expect(lacks("p:a p:b p:c", "p:a p:b p:c", "p:b p:c p:d", "p:b p:c p:d")).To(BeTrue())
	})
})
