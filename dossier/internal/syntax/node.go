// Package syntax reads JavaScript, TypeScript and JSX as syntax trees with exact byte offsets.
//
// It is the only package that needs cgo, and its trees are plain Go values. Type and field names
// are those of tree-sitter-typescript, for JavaScript too: a parameter is always a
// required_parameter or optional_parameter with a "pattern" field.
package syntax

import (
	"slices"
	"sort"
)

// File is one parsed source file.
type File struct {
	Path   string
	Source []byte
	Root   *Node
	// Comments are in source order. Each has a Parent, but is not among its Children.
	Comments []*Node
	// ErrorLine is the first line that did not parse, or 0. The rest of the tree is still usable.
	ErrorLine int

	lineStarts []int
}

// Node is a piece of syntax. Its methods accept a nil receiver, so that lookups can be chained.
type Node struct {
	// Type is the grammar's name, such as "call_expression"; for a token, its text, such as "===".
	Type string
	// Role is the field of Parent that the node fills, such as "left", or "".
	Role string
	// Start and End are byte offsets into File.Source; End is exclusive.
	Start, End int
	Parent     *Node
	// Children are the named children, without comments, keywords, operators and punctuation.
	Children []*Node
	File     *File

	firstToken, nextToken *Node
}

// Line returns the line of a byte offset, counting from 1.
func (f *File) Line(offset int) int { return sort.SearchInts(f.lineStarts, offset+1) }

// At returns the smallest node that covers the bytes from start to end.
func (f *File) At(start, end int) *Node {
	at := f.Root
	for {
		i := sort.Search(len(at.Children), func(i int) bool { return at.Children[i].End >= end })
		if i == len(at.Children) || at.Children[i].Start > start {
			return at
		}
		at = at.Children[i]
	}
}

// Is reports whether n has one of the types.
func (n *Node) Is(types ...string) bool { return n != nil && slices.Contains(types, n.Type) }

// Text returns n's source.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return string(n.File.Source[n.Start:n.End])
}

// Line returns the line on which n starts.
func (n *Node) Line() int { return n.File.Line(n.Start) }

// EndLine returns the line on which n ends.
func (n *Node) EndLine() int { return n.File.Line(max(n.Start, n.End-1)) }

// Field returns the child or token that has the role, such as "body" or "operator".
func (n *Node) Field(role string) *Node {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if child.Role == role {
			return child
		}
	}
	for token := n.firstToken; token != nil; token = token.nextToken {
		if token.Role == role {
			return token
		}
	}
	return nil
}

// Token returns n's own keyword or operator with this text, such as "async" or "default".
// Brackets, quotes, commas, dots, colons and semicolons are not kept.
func (n *Node) Token(text string) *Node {
	if n == nil {
		return nil
	}
	for token := n.firstToken; token != nil; token = token.nextToken {
		if token.Type == text {
			return token
		}
	}
	return nil
}

// Items returns n's children, and none for a nil node.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Child returns the child at index i, counting from the end when i is negative.
func (n *Node) Child(i int) *Node {
	items := n.Items()
	if i < 0 {
		i += len(items)
	}
	if i < 0 || i >= len(items) {
		return nil
	}
	return items[i]
}

// First returns the first child that has one of the types.
func (n *Node) First(types ...string) *Node {
	for _, child := range n.Items() {
		if child.Is(types...) {
			return child
		}
	}
	return nil
}

// Enclosing returns the nearest ancestor that has one of the types.
func (n *Node) Enclosing(types ...string) *Node {
	for n != nil {
		if n = n.Parent; n.Is(types...) {
			break
		}
	}
	return n
}

// Walk visits n and its descendants in source order. Where visit returns false, it does not descend.
func (n *Node) Walk(visit func(*Node) bool) {
	if n == nil || !visit(n) {
		return
	}
	for _, child := range n.Children {
		child.Walk(visit)
	}
}
