package evidence

import (
	"errors"
	"slices"
)

// Stored is checkpoints in a form that can be encoded without repeating what they share.
type Stored struct {
	// Checkpoints have no root and no screenshot. Those are indexes in Roots and Shots, or -1.
	Checkpoints  []Checkpoint
	Roots, Shots []int
	Nodes        []storedNode
	// Texts holds each style and each screenshot once.
	Texts []string
}

type storedNode struct {
	Node
	Style    int
	Children []int
}

// Store turns checkpoints into tables.
func Store(checkpoints []Checkpoint) (s Stored) {
	nodes, texts := map[*Node]int{nil: -1}, map[string]int{}
	text := func(value string) int {
		if _, known := texts[value]; !known {
			texts[value], s.Texts = len(s.Texts), append(s.Texts, value)
		}
		return texts[value]
	}
	var node func(*Node) int
	node = func(n *Node) int {
		if _, known := nodes[n]; !known {
			flat := storedNode{Node: *n, Style: text(string(n.Bags[Style]))}
			flat.Node.Children, flat.Bags[Style] = nil, ""
			for _, child := range n.Children {
				flat.Children = append(flat.Children, node(child))
			}
			nodes[n], s.Nodes = len(s.Nodes), append(s.Nodes, flat)
		}
		return nodes[n]
	}
	for _, checkpoint := range checkpoints {
		s.Roots, s.Shots = append(s.Roots, node(checkpoint.Root)), append(s.Shots, text(string(checkpoint.Screenshot)))
		checkpoint.Root, checkpoint.Screenshot, checkpoint.Runs = nil, nil, nil
		s.Checkpoints = append(s.Checkpoints, checkpoint)
	}
	return s
}

var errDamaged = errors.New("the stored evidence is damaged")

// Restore gives the checkpoints back.
func (s Stored) Restore() ([]Checkpoint, error) {
	nodes := make([]*Node, 0, len(s.Nodes))
	for _, flat := range s.Nodes {
		if flat.Style >= len(s.Texts) || slices.ContainsFunc(flat.Children, func(i int) bool { return i >= len(nodes) }) {
			return nil, errDamaged
		}
		n := flat.Node
		n.Bags[Style] = Bag(s.Texts[flat.Style])
		for _, child := range flat.Children {
			n.Children = append(n.Children, nodes[child])
		}
		nodes = append(nodes, &n)
	}
	checkpoints := slices.Clone(s.Checkpoints)
	for i := range checkpoints {
		if i >= min(len(s.Roots), len(s.Shots)) || s.Roots[i] >= len(nodes) || s.Shots[i] >= len(s.Texts) {
			return nil, errDamaged
		}
		checkpoints[i].Screenshot = []byte(s.Texts[s.Shots[i]])
		if s.Roots[i] >= 0 {
			checkpoints[i].Root = nodes[s.Roots[i]]
		}
	}
	return checkpoints, nil
}
