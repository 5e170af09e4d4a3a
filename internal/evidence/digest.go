// Package evidence holds what one pass observed: a tree, a screenshot and the page's events at each checkpoint.
package evidence

import (
	"hash/maphash"
	"strings"

	"github.com/clonegate/clonegate/archive"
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
	// Label is set where the page named the node; otherwise its place in the tree does.
	Label    string
	Bags     [Aspects]Bag
	Children []*Node
	// Marks are the indexes of the gate's selectors that the node matches.
	Marks []int
	// Hash covers the subtree's tags and bags, and Content only its tags, attributes and text.
	Hash, Content uint64
	// Fields counts the subtree's bags that hold anything.
	Fields int
	// ShowsSecret is set where the screenshot has a secret, and the bags its stand-in.
	ShowsSecret bool
}

var seed = maphash.MakeSeed()

// Seal computes the hashes and Fields, once the children are sealed.
func (n *Node) Seal() *Node {
	var hash maphash.Hash
	hash.SetSeed(seed)
	_, _ = hash.WriteString(n.Tag)
	n.Fields = 0
	for _, bag := range n.Bags {
		maphash.WriteComparable(&hash, maphash.String(seed, string(bag)))
		if bag != "" {
			n.Fields++
		}
	}
	for _, child := range n.Children {
		maphash.WriteComparable(&hash, child.Hash)
		n.Fields += child.Fields
	}
	n.Hash = hash.Sum64()
	n.Content = maphash.Comparable(seed, [3]string{n.Tag, string(n.Bags[DOM]), n.Bags[Text].Get("")})
	for _, child := range n.Children {
		n.Content = maphash.Comparable(seed, [2]uint64{n.Content, child.Content})
	}
	return n
}

// Checkpoint is the page at one moment, and what happened since the moment before.
type Checkpoint struct {
	archive.Checkpoint
	// URL is the top document's address, which its script may have changed.
	URL string
	// Root is nil when the page could not be read, and Unread then says why.
	Root   *Node
	Unread string
	// Screenshot is the viewport, as a PNG.
	Screenshot []byte
	Errors     []string
	Dialogs    []string
	Held       []archive.Held
	// Outcome is Performed, or why the action before this checkpoint could not be carried out.
	Outcome string
}

// Performed is the Outcome of an action that was carried out.
const Performed = "done"

// Handler is one function that listens for one type of event.
type Handler struct {
	// Key is the same in every pass of the same code.
	Key, Type, Target string
	// RanIn lists the actions during which it ran.
	RanIn []int
}
