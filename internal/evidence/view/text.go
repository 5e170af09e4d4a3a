package view

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/clonegate/clonegate/internal/evidence"
)

// gap is what the markup has had since the last text.
type gap int

const (
	noGap gap = iota
	space
	lineBreak
)

// run is text that reads as one piece, however many elements it is split across.
type run struct {
	node        *evidence.Node
	parent      *evidence.Node
	text        string
	whole, last box
	changedAt   int
}

// joint returns what joins two texts, if they read as one.
// Within a line the distance decides, since blocks side by side look like one inline text.
func joint(before, after box, between gap) (string, bool) {
	height := min(before.height, after.height)
	if min(before.bottom(), after.bottom())-max(before.y, after.y) < height/2 {
		return strings.Repeat(" ", int(between)), between != lineBreak
	}
	distance := max(after.x-before.right(), before.x-after.right())
	if distance > 1 {
		return " ", distance <= height/2
	}
	return "", distance >= -1
}

func (b *builder) addText(p part, at context) {
	if p.text == "" {
		b.gap = max(b.gap, space)
		return
	}
	if p.whole.width == 0 || !at.style.shown {
		return
	}
	var look evidence.Bag
	if b.mode == Behaviour {
		look = b.withContent(at.style.text + at.style.feel + at.inherited())
	}
	between, joins := "", false
	if b.run != nil && b.run.parent == at.parent && b.run.node.Bags[evidence.Style] == look {
		between, joins = joint(b.run.last, p.first, b.gap)
	}
	if !joins {
		b.endRun()
		node := &evidence.Node{Tag: "text", Label: labelOf(at.owner), Element: at.owner}
		node.Bags[evidence.Style] = look
		at.parent.Children = append(at.parent.Children, node)
		b.run, between = &run{node: node, parent: at.parent, whole: p.whole}, ""
	}
	r := b.run
	r.text += between + asDrawn(p.text, at.style.transform)
	r.whole, r.last, r.changedAt = r.whole.union(p.whole), p.last, max(r.changedAt, p.changedAt)
	for _, selector := range at.marks {
		if !slices.Contains(r.node.Marks, selector) {
			r.node.Marks = append(r.node.Marks, selector)
		}
	}
	b.gap = noGap
}

func (b *builder) endRun() {
	r := b.run
	if r == nil {
		return
	}
	r.node.Bags[evidence.Text], r.node.Bags[evidence.Layout] = evidence.Pack("", r.text), r.whole.bag()
	if r.changedAt > 0 {
		r.node.Bags[evidence.Motion] = evidence.Pack("time of change", strconv.Itoa(r.changedAt)+" ms")
	}
	b.run = nil
}

func asDrawn(text, transform string) string {
	switch transform {
	case "uppercase":
		return strings.ToUpper(text)
	case "lowercase":
		return strings.ToLower(text)
	case "capitalize":
		return cases.Title(language.Und, cases.NoLower).String(text)
	}
	return text
}

// wordsIn returns the start of an element's text, hidden or not.
func wordsIn(n *evidence.Node, limit int) string {
	words := n.Bags[evidence.Text].Get("")
	for _, child := range n.Children {
		if len(words) < limit {
			words = strings.TrimSpace(words + " " + wordsIn(child, limit-len(words)))
		}
	}
	return words
}

// labelOf names an element for reports: by its id, or else its tag, classes and a short text.
func labelOf(n *evidence.Node) string {
	dom := n.Bags[evidence.DOM]
	if id := dom.Get("id"); id != "" {
		return "#" + id
	}
	label := n.Tag
	for i, class := range strings.Fields(dom.Get("class")) {
		if i < 2 && class != emptyAttribute {
			label += "." + class
		}
	}
	name := n.Detail.Get("name")
	if name == "" && len(n.Children) < 4 {
		name = wordsIn(n, 41)
	}
	if name != "" && len(name) <= 40 {
		label += ` "` + name + `"`
	}
	return label
}
