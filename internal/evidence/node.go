// Package evidence holds what one pass observed: a tree, a screenshot and the page's events at each checkpoint.
package evidence

import (
	"encoding/binary"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Aspect is one side of an element. The names are the kinds of the gate's fields.
type Aspect int

// The aspects, in the order in which page scripts send them.
const (
	DOM Aspect = iota
	Text
	Style
	Layout
	Motion
	Canvas
	Listener
	Aspects
)

// Bag is a set of named values, packed as name \x01 value \x02, so that equal bags are equal strings.
type Bag string

// Pack makes a bag of names and values, given in turn.
func Pack(pairs ...string) Bag {
	var packed strings.Builder
	for i := 0; i+1 < len(pairs); i += 2 {
		packed.WriteString(pairs[i] + "\x01" + pairs[i+1] + "\x02")
	}
	return Bag(packed.String())
}

// All yields the names and values.
func (b Bag) All(yield func(name, value string) bool) {
	for part := range strings.SplitSeq(string(b), "\x02") {
		if name, value, ok := strings.Cut(part, "\x01"); ok && !yield(name, value) {
			return
		}
	}
}

// Get returns one value, or "".
func (b Bag) Get(wanted string) string {
	for name, value := range b.All {
		if name == wanted {
			return value
		}
	}
	return ""
}

// Node is an element, pseudo-element, shadow root or document at one checkpoint. It never changes,
// and a subtree that stayed the same is shared between checkpoints.
type Node struct {
	// ID is the number in the node's wa: id, which means nothing outside its own document and pass.
	ID  int
	Tag string
	// Label names a node of a view. In a reading, its place in the tree does.
	Label    string
	Bags     [Aspects]Bag
	Children []*Node
	// Detail has the element's role, name and resolved addresses, and Flow its children with the boxes of its texts.
	// Views are made from them, and they are not compared themselves.
	Detail, Flow Bag
	// Element is the one that a node of a view comes from.
	Element *Node
	// Marks are the selectors of allow entries that the node matches.
	Marks []string
	// Cosmetic marks a node of a view that is nothing but paint, and Unordered one whose children's order means nothing.
	Cosmetic, Unordered bool
	// Hash covers the subtree's tags and bags, Content only its tags, attributes and text, and Whole all that was read.
	// They are the same in every process.
	Hash, Content, Whole uint64
	// Fields counts the subtree's bags that hold anything.
	Fields int
	// ShowsSecret is set where the screenshot has a secret, and the bags its stand-in.
	ShowsSecret bool
}

// Seal computes the hashes and Fields, once the children are sealed.
func (n *Node) Seal() *Node {
	n.Hash, n.Fields = xxhash.Sum64String(n.Tag), 0
	for _, bag := range n.Bags {
		n.Hash = mix(n.Hash, xxhash.Sum64String(string(bag)))
		if bag != "" {
			n.Fields++
		}
	}
	n.Whole = mix(n.Hash, xxhash.Sum64String(string(n.Detail+"\x00"+n.Flow)))
	n.Content = xxhash.Sum64String(n.Tag + "\x00" + string(n.Bags[DOM]) + "\x00" + n.Bags[Text].Get(""))
	if n.Cosmetic {
		n.Content = n.Hash
	}
	for _, child := range n.Children {
		n.Hash, n.Content, n.Whole = mix(n.Hash, child.Hash), mix(n.Content, child.Content), mix(n.Whole, child.Whole)
		n.Fields += child.Fields
	}
	return n
}

func mix(a, b uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:8], a)
	binary.LittleEndian.PutUint64(both[8:], b)
	return xxhash.Sum64(both[:])
}
