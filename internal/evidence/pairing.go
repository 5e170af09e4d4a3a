package evidence

import (
	"slices"
	"sort"
	"strconv"
)

// Slot is one element across passes.
type Slot struct {
	// Nodes has an entry for each pass, nil where the pass lacks the element.
	Nodes []*Node
	// Ambiguous marks an element that may have a counterpart, among several that could not be told apart.
	Ambiguous bool
}

// First returns the element as the first pass that has it saw it.
func (s Slot) First() *Node {
	return s.Nodes[slices.IndexFunc(s.Nodes, func(n *Node) bool { return n != nil })]
}

// AlignSides is Align for two sides, of which the first has the first n passes. Where a side's own passes pair badly,
// pairing by content drifts from pass to pass and can make up a steady difference, so siblings of one shape pair by place.
func AlignSides(passes [][]*Node, n int) []Slot {
	slots := Align(passes)
	isPartial := func(side []*Node) bool {
		return slices.Contains(side, nil) && slices.ContainsFunc(side, func(n *Node) bool { return n != nil })
	}
	otherShape := func(children []*Node) bool {
		return !slices.EqualFunc(children, passes[0], func(a, b *Node) bool { return a.Tag == b.Tag })
	}
	if !slices.ContainsFunc(slots, func(s Slot) bool { return isPartial(s.Nodes[:n]) || isPartial(s.Nodes[n:]) }) || slices.ContainsFunc(passes, otherShape) {
		return slots
	}
	slots = make([]Slot, len(passes[0]))
	for i := range slots {
		for _, children := range passes {
			slots[i].Nodes = append(slots[i].Nodes, children[i])
		}
	}
	return slots
}

// Align pairs the children of one element, given as each pass saw them, and keeps their order.
func Align(passes [][]*Node) []Slot {
	var slots []Slot
	for pass, children := range passes {
		// Among twins there is a choice, and a pass that saw the same as an earlier one must get the same.
		if alike := slices.IndexFunc(passes[:pass], func(earlier []*Node) bool { return slices.EqualFunc(earlier, children, sameContent) }); alike >= 0 {
			repeat(slots, alike, pass, children)
			continue
		}
		known := make([]*Node, len(slots))
		for i, slot := range slots {
			known[i] = slot.First()
		}
		pairs := pairUp(known, children, 0)
		merged := make([]Slot, 0, len(slots)+len(children)-len(pairs))
		from := pair{}
		for _, next := range append(pairs, pair{len(slots), len(children)}) {
			left, right := known[from.a:next.a], children[from.b:next.b]
			leftTags, rightTags := tagCounts(left), tagCounts(right)
			for _, slot := range slots[from.a:next.a] {
				slot.Ambiguous = slot.Ambiguous || rightTags[slot.First().Tag] > 0
				merged = append(merged, slot)
			}
			for _, child := range right {
				slot := Slot{Nodes: make([]*Node, len(passes)), Ambiguous: leftTags[child.Tag] > 0}
				slot.Nodes[pass] = child
				merged = append(merged, slot)
			}
			if next.a < len(slots) {
				slots[next.a].Nodes[pass] = children[next.b]
				merged = append(merged, slots[next.a])
			}
			from = pair{next.a + 1, next.b + 1}
		}
		slots = merged
	}
	return slots
}

func sameContent(a, b *Node) bool { return a.Content == b.Content }

// repeat puts a pass's children in the slots that an earlier pass has.
func repeat(slots []Slot, earlier, pass int, children []*Node) {
	for _, slot := range slots {
		if slot.Nodes[earlier] != nil {
			slot.Nodes[pass], children = children[0], children[1:]
		}
	}
}

func tagCounts(nodes []*Node) map[string]int {
	if len(nodes) == 0 {
		return nil
	}
	counts := map[string]int{}
	for _, n := range nodes {
		counts[n.Tag]++
	}
	return counts
}

type pair struct{ a, b int }

// fingerprints go from the surest to the weakest. An empty one says nothing. Those that leave the content
// out pair elements only where both sides have as many of them, because anything else would be a guess.
var fingerprints = []struct {
	of         func(*Node) string
	sameCounts bool
}{
	{func(n *Node) string { return strconv.FormatUint(n.Content, 36) }, false},
	{func(n *Node) string { return tagged(n, n.Bags[DOM].Get("id")) }, true},
	{func(n *Node) string { return tagged(n, firstText(n)) }, true},
	{func(n *Node) string { return tagged(n, string(n.Bags[DOM])) }, true},
	{func(n *Node) string { return tagged(n, n.Bags[DOM].Get("class")) }, true},
	{inViews(func(n *Node) Bag { return n.Bags[Layout] }), true},
	{inViews(func(n *Node) Bag { return n.Bags[Style] }), true},
	{inViews(func(n *Node) Bag { return Bag(n.Label) }), true},
	{childContents(0), true},
	{childContents(-1), true},
	{func(n *Node) string { return tagged(n, strconv.Itoa(min(len(n.Children), 1))) }, true},
	{func(n *Node) string { return n.Tag }, true},
}

func tagged(n *Node, text string) string {
	if text == "" {
		return ""
	}
	return n.Tag + " " + text
}

// inViews is for the nodes of a view, which have few attributes to be known by.
func inViews(part func(*Node) Bag) func(*Node) string {
	return func(n *Node) string {
		if n.Label == "" {
			return ""
		}
		return tagged(n, string(part(n)))
	}
}

func firstText(n *Node) string {
	for ; n.Bags[Text].Get("") == "" && len(n.Children) > 0; n = n.Children[0] {
	}
	return n.Bags[Text].Get("")
}

// childContents knows an element by its first child, or with -1 by its last.
func childContents(index int) func(*Node) string {
	return func(n *Node) string {
		if len(n.Children) == 0 {
			return ""
		}
		return tagged(n, strconv.FormatUint(n.Children[(index+len(n.Children))%len(n.Children)].Content, 36))
	}
}

// pairUp pairs by the fingerprint at level, and then by weaker ones in the gaps that are left.
func pairUp(a, b []*Node, level int) (pairs []pair) {
	if len(a) == 0 || len(b) == 0 || level == len(fingerprints) {
		return nil
	}
	from := pair{}
	for _, anchor := range append(anchors(a, b, level), pair{len(a), len(b)}) {
		for _, inner := range pairUp(a[from.a:anchor.a], b[from.b:anchor.b], level+1) {
			pairs = append(pairs, pair{from.a + inner.a, from.b + inner.b})
		}
		if anchor.a < len(a) {
			pairs = append(pairs, anchor)
		}
		from = pair{anchor.a + 1, anchor.b + 1}
	}
	return pairs
}

func anchors(a, b []*Node, level int) []pair {
	fingerprint := fingerprints[level]
	places := func(nodes []*Node) ([]string, map[string][]int) {
		prints, at := make([]string, len(nodes)), map[string][]int{}
		for i, n := range nodes {
			prints[i] = fingerprint.of(n)
			at[prints[i]] = append(at[prints[i]], i)
		}
		return prints, at
	}
	printsA, inA := places(a)
	printsB, inB := places(b)
	var found []pair
	seen := map[string]int{}
	for i, print := range printsA {
		if print != "" && len(inA[print]) == len(inB[print]) {
			found = append(found, pair{i, inB[print][seen[print]]})
			seen[print]++
		}
	}
	if found = inOrder(found); fingerprint.sameCounts {
		return found
	}
	// Identical elements that one side has more of are paired from both ends of each gap, which leaves the extra ones.
	var all []pair
	from := pair{}
	for _, anchor := range append(found, pair{len(a), len(b)}) {
		for ; from.a < anchor.a && from.b < anchor.b && printsA[from.a] == printsB[from.b]; from = (pair{from.a + 1, from.b + 1}) {
			all = append(all, from)
		}
		run := 0
		for anchor.a-run > from.a && anchor.b-run > from.b && printsA[anchor.a-run-1] == printsB[anchor.b-run-1] {
			run++
		}
		for ; run >= 0; run-- {
			all = append(all, pair{anchor.a - run, anchor.b - run})
		}
		from = pair{anchor.a + 1, anchor.b + 1}
	}
	return all[:len(all)-1]
}

// inOrder keeps the most pairs that rise on both sides. They rise on the first already.
func inOrder(pairs []pair) []pair {
	var ends []int
	before := make([]int, len(pairs))
	for i, p := range pairs {
		length := sort.Search(len(ends), func(k int) bool { return pairs[ends[k]].b >= p.b })
		if length > 0 {
			before[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, 0)
		}
		ends[length] = i
	}
	kept := make([]pair, len(ends))
	for k := len(ends) - 1; k >= 0; k-- {
		kept[k] = pairs[ends[k]]
		if k > 0 {
			ends[k-1] = before[ends[k]]
		}
	}
	return kept
}
