package judge

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/view"
)

var kindOf = [evidence.Aspects]Kind{
	evidence.DOM: DOM, evidence.Text: Text, evidence.Style: Style, evidence.Layout: Layout,
	evidence.Motion: Motion, evidence.Canvas: Canvas, evidence.Listener: Listener,
}

// kindFor takes the markup of a SMIL animation for what it describes.
func kindFor(n *evidence.Node, aspect evidence.Aspect) Kind {
	if aspect == evidence.DOM && slices.Contains([]string{"animate", "animateTransform", "animateMotion", "set"}, n.Tag) {
		return Motion
	}
	return kindOf[aspect]
}

// treeWalk compares the trees of one checkpoint. It goes down only where their hashes differ.
type treeWalk struct {
	*ledger
	tolerance Tolerance
	// addresses puts each pass's own address in a form that the others share.
	addresses []func(string) string
	// noisy are the viewport boxes of the elements that were unstable.
	noisy []image.Rectangle
	// viewport is set in a view whose paint counts only if it shows, at a checkpoint whose screenshots are all the same.
	viewport image.Rectangle
	// reading is the reference's tree as it was read.
	reading *evidence.Node
	// lack is the latest element that some pass did not have.
	lack *cause
}

// cause is a listed difference that others may merely be carried along by.
type cause struct {
	verdict outcome
	field   *Field
	// live and replay are a style's values, or how far a box has moved. Both are empty for an element that is missing.
	live, replay string
}

// surroundings is what an element inherits in the walk.
type surroundings struct {
	place *place
	marks []string
	// origin is where the document's corner lies in the viewport, in the first pass.
	origin offset
	styles map[string]cause
	shift  *cause
	// lack is an element inside it that some pass does not have.
	lack *cause
}

type offset struct{ x, y float64 }

func (w *treeWalk) walk(nodes []*evidence.Node, around surroundings) (shift *cause) {
	first := nodes[0]
	if !slices.ContainsFunc(nodes, func(n *evidence.Node) bool { return n.Hash != first.Hash }) {
		w.count(equal, first.Fields)
		return nil
	}
	around.marks, around.origin = marksOf(nodes, around.marks), originWithin(first, around)
	inside := around
	inside.styles, inside.shift = nil, nil
	worst := equal
	// A box that only grew or shrank is judged after its children, since a missing one would explain it.
	resized := len(first.Children) > 0 && staysInPlace(nodes)
	for aspect := range evidence.Aspects {
		if aspect != evidence.Layout || !resized {
			worst = max(worst, w.compareBags(nodes, aspect, around, &inside, &shift))
		}
	}
	lackBefore := w.lack
	w.compareChildren(nodes, inside)
	if resized {
		if w.lack != lackBefore {
			around.lack = w.lack
		}
		worst = max(worst, w.compareBags(nodes, evidence.Layout, around, &inside, &shift))
	}
	if worst == unstable {
		w.markNoisy(nodes, around.origin)
	}
	return shift
}

// staysInPlace is true if a node's corner is the same in every pass. A document has none, and stays.
func staysInPlace(nodes []*evidence.Node) bool {
	corner := func(n *evidence.Node) []float64 {
		box := numbers(n.Bags[evidence.Layout].Get("box"))
		return box[:min(2, len(box))]
	}
	return !slices.ContainsFunc(nodes, func(n *evidence.Node) bool { return !slices.Equal(corner(n), corner(nodes[0])) })
}

// inOrderOf puts the nodes that first has too in its order, each with the others that came after it.
func inOrderOf(first, nodes []*evidence.Node) []*evidence.Node {
	places, ranks, rank := map[uint64][]int{}, map[*evidence.Node]int{}, -1
	for i, n := range first {
		places[n.Hash] = append(places[n.Hash], i)
	}
	for _, n := range nodes {
		if at := places[n.Hash]; len(at) > 0 {
			rank, places[n.Hash] = at[0], at[1:]
		}
		ranks[n] = rank
	}
	return slices.SortedStableFunc(slices.Values(nodes), func(a, b *evidence.Node) int { return ranks[a] - ranks[b] })
}

func (w *treeWalk) compareChildren(nodes []*evidence.Node, inside surroundings) {
	children, parent := make([][]*evidence.Node, len(nodes)), inside.place
	for pass, n := range nodes {
		children[pass] = n.Children
		if pass > 0 && n.Unordered {
			children[pass] = inOrderOf(children[0], n.Children)
		}
	}
	slots := evidence.AlignSides(children, w.livePasses)
	for i, at := range placesOf(slots, parent, children) {
		inside.place = at
		if slices.Contains(slots[i].Nodes, nil) {
			if lack := w.compareLack(slots[i], inside); lack != nil {
				w.lack, inside.shift = lack, lack
			}
		} else if moved := w.walk(slots[i].Nodes, inside); moved != nil && (inside.shift == nil || inside.shift.live != "") {
			inside.shift = moved
		}
	}
}

// placesOf numbers each element among its siblings in the first pass that has it.
func placesOf(slots []evidence.Slot, parent *place, children [][]*evidence.Node) []*place {
	type kinship struct {
		pass int
		tag  string
	}
	kin, seen := map[kinship]int{}, map[kinship]int{}
	for pass, siblings := range children {
		for _, n := range siblings {
			kin[kinship{pass, n.Tag}]++
		}
	}
	places := make([]*place, len(slots))
	for i, slot := range slots {
		for pass, n := range slot.Nodes {
			if n == nil {
				continue
			}
			key := kinship{pass, n.Tag}
			if seen[key]++; places[i] == nil {
				places[i] = &place{parent: parent, node: n, nth: seen[key], kin: kin[key]}
			}
		}
	}
	return places
}

func marksOf(nodes []*evidence.Node, inherited []string) []string {
	for _, n := range nodes {
		if n != nil && len(n.Marks) > 0 {
			inherited = slices.Concat(inherited, n.Marks)
		}
	}
	return inherited
}

// compareLack judges an element that some pass does not have. All that is inside it goes with it.
func (w *treeWalk) compareLack(slot evidence.Slot, around surroundings) *cause {
	n := slot.First()
	// In a view, what is missing may be a text, a motion or paint, and not an element.
	kind := kindFor(n, evidence.DOM)
	if n.Label != "" {
		kind = cmp.Or(map[string]Kind{"text": Text, "motion": Motion, "canvas": Canvas, "box": Style, "area": Style, "generated content": Text}[n.Tag], DOM)
	}
	r := reading{kind: kind, target: around.place.label(), values: make([]string, len(slot.Nodes)), marks: marksOf(slot.Nodes, around.marks)}
	for pass, has := range slot.Nodes {
		if has != nil {
			r.values[pass] = sketch(n)
		}
	}
	r.cosmetic, r.looksAlike = n.Cosmetic, viewportBox(n, around.origin).Overlaps(w.viewport)
	if slot.Nodes[0] != nil {
		r.element = n.Element
	}
	if slot.Ambiguous {
		r.note = "it may have a counterpart among elements that cannot be told apart"
	}
	verdict, field := w.judge(r)
	w.count(verdict, max(0, n.Fields-1))
	if verdict == unstable {
		w.markNoisy(slot.Nodes, around.origin)
	}
	if verdict == equal {
		return nil
	}
	return &cause{verdict: verdict, field: field}
}

// compareBags judges one aspect of an element, property by property, and counts it once, by its worst.
func (w *treeWalk) compareBags(nodes []*evidence.Node, aspect evidence.Aspect, around surroundings, inside *surroundings, shift **cause) outcome {
	if !slices.ContainsFunc(nodes, func(n *evidence.Node) bool { return n.Bags[aspect] != nodes[0].Bags[aspect] }) {
		w.count(equal, min(1, len(nodes[0].Bags[aspect])))
		return equal
	}
	worst := equal
	for _, r := range w.readings(nodes, aspect, around) {
		verdict, side, entry := w.weigh(r)
		if verdict == equal {
			continue
		}
		worst = max(worst, verdict)
		found := cause{verdict: verdict, live: r.values[0], replay: r.values[w.livePasses]}
		var carrier *cause
		switch {
		case aspect == evidence.Style:
			carrier = styleCarrier(r.property, found, around.styles, inside.styles)
		case aspect == evidence.Layout && r.property == "box":
			carrier = boxCarrier(&found, around.shift)
		}
		if aspect == evidence.Layout && around.lack != nil && around.lack.verdict == verdict {
			carrier = around.lack
		}
		if carrier != nil && verdict != allowed {
			found.field = carrier.field
			if found.field.moment == w.moment {
				found.field.Carried++
			}
		} else {
			found.field = w.list(verdict, r, side, entry)
		}
		switch {
		case aspect == evidence.Style:
			if inside.styles == nil {
				inside.styles = map[string]cause{}
			}
			inside.styles[r.property] = found
		case aspect == evidence.Layout && r.property == "box":
			inside.shift, *shift = &found, &found
		}
	}
	w.count(worst, 1)
	return worst
}

func (w *treeWalk) readings(nodes []*evidence.Node, aspect evidence.Aspect, around surroundings) (all []reading) {
	// An element that one side does not display has no style there, and its box says so.
	if aspect == evidence.Style && nodes[0].Label == "" && slices.ContainsFunc(nodes, func(n *evidence.Node) bool { return n.Bags[aspect] == "" }) {
		r := reading{kind: Style, target: around.place.label(), property: "display", marks: around.marks}
		for _, n := range nodes {
			r.values = append(r.values, cmp.Or(n.Bags[aspect].Get("display"), "none"))
		}
		return []reading{r}
	}
	index := map[string]int{}
	for pass, n := range nodes {
		for property, value := range n.Bags[aspect].All {
			at, known := index[property]
			if !known {
				at, index[property] = len(all), len(all)
				all = append(all, reading{kind: kindFor(n, aspect), target: around.place.label(), property: property, values: make([]string, len(nodes)), marks: around.marks})
			}
			if n.Tag == "#document" && property == "address" {
				value = w.addresses[pass](value)
			}
			all[at].values[pass] = value
		}
	}
	inView := nodes[0].Label != ""
	for i, r := range all {
		all[i].element = nodes[0].Element
		all[i].cosmetic = nodes[0].Cosmetic || inView && aspect == evidence.Style && view.Paints(r.property)
		all[i].looksAlike = all[i].cosmetic && viewportBox(nodes[0], around.origin).Overlaps(w.viewport)
		if aspect == evidence.Layout && inView {
			all[i].agree = within(max(w.tolerance.LayoutPx, view.Rounding))
		} else if aspect == evidence.Layout {
			all[i].agree = within(w.tolerance.LayoutPx)
		} else if aspect == evidence.Motion && strings.HasPrefix(r.property, "time of ") {
			all[i].agree = atAboutTheSameTime
		}
	}
	return all
}

// styleCarrier finds the difference that a style merely inherits from its parent, or takes from the element's own colour.
func styleCarrier(property string, found cause, parent, own map[string]cause) *cause {
	for _, candidate := range []cause{parent[property], own["color"]} {
		if candidate.field != nil && candidate.verdict == found.verdict && candidate.live == found.live && candidate.replay == found.replay {
			return &candidate
		}
	}
	return nil
}

// boxCarrier finds the difference that has moved a box along without changing it. It rewrites
// found to say how far the box's corner and its far corner have moved, for the boxes after it.
func boxCarrier(found, before *cause) *cause {
	live, replay := numbers(found.live), numbers(found.replay)
	if len(live) != 4 || len(replay) != 4 {
		found.live, found.replay = "", ""
		return nil
	}
	moved := func(dx, dy float64) string { return image.Pt(int(math.Round(dx)), int(math.Round(dy))).String() }
	dx, dy, dw, dh := replay[0]-live[0], replay[1]-live[1], replay[2]-live[2], replay[3]-live[3]
	found.live, found.replay = moved(dx, dy), moved(dx+dw, dy+dh)
	if before == nil || before.verdict != found.verdict || dw != 0 || dh != 0 {
		return nil
	}
	if before.live == "" || before.live == found.live || before.replay == found.live {
		return before
	}
	return nil
}

// originWithin follows the walk into a document: the top one is scrolled, and a frame's also lies at its element.
func originWithin(n *evidence.Node, around surroundings) offset {
	origin := around.origin
	if n.Tag != "#document" {
		return origin
	}
	if holder := around.place.parent; holder != nil {
		if box := numbers(holder.node.Bags[evidence.Layout].Get("box")); len(box) == 4 {
			origin = offset{origin.x + box[0], origin.y + box[1]}
		}
	}
	if scroll := numbers(n.Bags[evidence.Layout].Get("scroll")); len(scroll) == 2 {
		origin = offset{origin.x - scroll[0], origin.y - scroll[1]}
	}
	return origin
}

// viewportBox returns a node's box with a margin for glyphs and borders that overhang it.
func viewportBox(n *evidence.Node, origin offset) image.Rectangle {
	const overhang = 4
	box := numbers(n.Bags[evidence.Layout].Get("box"))
	if len(box) != 4 {
		return image.Rectangle{}
	}
	x, y := origin.x+box[0], origin.y+box[1]
	return image.Rect(int(x), int(y), int(math.Ceil(x+box[2])), int(math.Ceil(y+box[3]))).Inset(-overhang)
}

func (w *treeWalk) markNoisy(nodes []*evidence.Node, origin offset) {
	for _, n := range nodes {
		// A container is unstable when its content is, and must not hide all that it holds.
		if n != nil && len(n.Children) <= 2 && n.Tag != "html" && n.Tag != "body" {
			w.noisy = append(w.noisy, viewportBox(n, origin))
		}
	}
}

// allowedBox is an area whose pixels an entry covers.
type allowedBox struct {
	image.Rectangle
	entry *allowance
}

// allowedBoxes finds the areas of one pass's tree that entries for pixels cover.
func (l *ledger) allowedBoxes(n *evidence.Node, around surroundings) (boxes []allowedBox) {
	around.origin, around.marks = originWithin(n, around), marksOf([]*evidence.Node{n}, around.marks)
	if len(around.marks) > 0 {
		if entry := l.allows.covering("", Pixels, around.marks); entry != nil {
			boxes = append(boxes, allowedBox{viewportBox(n, around.origin), entry})
		}
	}
	parent := around.place
	for _, child := range n.Children {
		around.place = &place{parent: parent, node: child}
		boxes = append(boxes, l.allowedBoxes(child, around)...)
	}
	return boxes
}
