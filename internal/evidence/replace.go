package evidence

import "strings"

// Walk visits each node of the checkpoints once, although they share subtrees.
func Walk(checkpoints []Checkpoint, visit func(*Node)) {
	seen := map[*Node]bool{}
	var walk func(*Node)
	walk = func(n *Node) {
		if n == nil || seen[n] {
			return
		}
		seen[n] = true
		visit(n)
		for _, child := range n.Children {
			walk(child)
		}
	}
	for _, checkpoint := range checkpoints {
		walk(checkpoint.Root)
	}
}

// Replacer applies one change of text to trees, and keeps sharing what they share.
type Replacer struct {
	replace func(string) string
	nodes   map[*Node]*Node
	styles  map[Bag]Bag
	// onlyUnseen leaves the text of what is displayed alone.
	onlyUnseen bool
}

// NewReplacer applies replace to each bag.
func NewReplacer(replace func(string) string) *Replacer {
	return &Replacer{replace: replace, nodes: map[*Node]*Node{}, styles: map[Bag]Bag{}}
}

// NewUnseenReplacer applies replace to what a visitor cannot read: attributes, addresses, and text that has no box.
func NewUnseenReplacer(replace func(string) string) *Replacer {
	r := NewReplacer(replace)
	r.onlyUnseen = true
	return r
}

// Tree returns n itself if nothing in it changes.
func (r *Replacer) Tree(n *Node) *Node {
	if done, known := r.nodes[n]; known || n == nil {
		return done
	}
	next := *n
	next.Detail, next.Flow, next.Children = Bag(r.replace(string(n.Detail))), Bag(r.replace(string(n.Flow))), make([]*Node, len(n.Children))
	for _, aspect := range []Aspect{DOM, Text, Motion} {
		next.Bags[aspect] = Bag(r.replace(string(n.Bags[aspect])))
	}
	if r.onlyUnseen && n.Bags[Layout] != "" {
		next.Bags[Text], next.Flow = n.Bags[Text], n.Flow
	}
	// Styles are long, and many elements have the same one.
	if _, known := r.styles[n.Bags[Style]]; !known {
		style := string(n.Bags[Style])
		if !r.onlyUnseen || strings.Contains(style, "url(") {
			style = r.replace(style)
		}
		r.styles[n.Bags[Style]] = Bag(style)
	}
	next.Bags[Style] = r.styles[n.Bags[Style]]
	changed := next.Detail != n.Detail || next.Flow != n.Flow || next.Bags != n.Bags
	for i, child := range n.Children {
		next.Children[i] = r.Tree(child)
		changed = changed || next.Children[i] != child
	}
	r.nodes[n] = n
	if changed {
		next.ShowsSecret = n.ShowsSecret || !r.onlyUnseen && next.shown() != n.shown()
		r.nodes[n] = next.Seal()
	}
	return r.nodes[n]
}

// shown is the text that a node puts on the screen, if it is displayed.
func (n *Node) shown() string {
	return n.Bags[Text].Get("") + n.Bags[Text].Get("content") + n.Bags[DOM].Get(":value")
}
