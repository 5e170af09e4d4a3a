package evidence

import (
	"math/rand/v2"
	"slices"
)

// Robustness says how well elements stay paired when an unrelated node is inserted. It is a metric, and no gate reads it.
type Robustness struct {
	Seed  uint64 `json:"seed"`
	Trees int    `json:"trees"`
	// Elements counts those of all trees, before the insertion.
	Elements int `json:"elements"`
	// Lost counts the trees in which some element was not paired with itself, and LostElements those elements.
	Lost         int `json:"lost"`
	LostElements int `json:"lostElements"`
	// LostByPosition is what Lost would be if elements were paired by their place among their siblings.
	LostByPosition int `json:"lostByPosition"`
}

// Metamorphic inserts one node into each of a number of random trees, and pairs each tree with its former self.
func Metamorphic(seed uint64, trees int) Robustness {
	result := Robustness{Seed: seed, Trees: trees}
	for i := range trees {
		g := &grower{Rand: rand.New(rand.NewPCG(seed, uint64(i)))}
		before := g.tree(0)
		after := g.insertInto(before, 1+g.IntN(g.count))
		result.Elements += g.count
		if lost := g.count - paired(before, after, Align); lost > 0 {
			result.Lost, result.LostElements = result.Lost+1, result.LostElements+lost
		}
		if paired(before, after, byPosition) < g.count {
			result.LostByPosition++
		}
	}
	return result
}

// grower makes trees from few tags, classes and words, so that many siblings are twins. An element's ID is its truth, which Align never reads.
type grower struct {
	*rand.Rand
	count int
}

func (g *grower) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *grower) element(id int, text string) *Node {
	n := &Node{ID: id, Tag: g.pick("div", "div", "li", "p", "span")}
	if class := g.pick("", "", "row", "card"); class != "" {
		n.Bags[DOM] = Pack("class", class)
	}
	if text != "" {
		n.Bags[Text] = Pack("", text)
	}
	return n
}

func (g *grower) tree(depth int) *Node {
	g.count++
	n := g.element(g.count, g.pick("", "", "Add", "More", "Open"))
	children := g.IntN(max(1, 7-2*depth))
	if depth == 0 {
		children += 2
	}
	for range children {
		if last := len(n.Children) - 1; last >= 0 && g.IntN(3) == 0 {
			n.Children = append(n.Children, g.twin(n.Children[last]))
		} else {
			n.Children = append(n.Children, g.tree(depth+1))
		}
	}
	return n.Seal()
}

func (g *grower) twin(of *Node) *Node {
	g.count++
	n := &Node{ID: g.count, Tag: of.Tag, Bags: of.Bags}
	for _, child := range of.Children {
		n.Children = append(n.Children, g.twin(child))
	}
	return n.Seal()
}

func (g *grower) insertInto(tree *Node, parent int) *Node {
	n := &Node{ID: tree.ID, Tag: tree.Tag, Bags: tree.Bags}
	for _, child := range tree.Children {
		n.Children = append(n.Children, g.insertInto(child, parent))
	}
	if n.ID == parent {
		n.Children = slices.Insert(n.Children, g.IntN(len(n.Children)+1), g.element(0, "unrelated").Seal())
	}
	return n.Seal()
}

// paired counts the elements that align pairs with themselves.
func paired(before, after *Node, align func([][]*Node) []Slot) int {
	if before == nil || after == nil || before.ID != after.ID {
		return 0
	}
	count := 1
	for _, slot := range align([][]*Node{before.Children, after.Children}) {
		count += paired(slot.Nodes[0], slot.Nodes[1], align)
	}
	return count
}

func byPosition(passes [][]*Node) (slots []Slot) {
	for i := range min(len(passes[0]), len(passes[1])) {
		slots = append(slots, Slot{Nodes: []*Node{passes[0][i], passes[1][i]}})
	}
	return slots
}
