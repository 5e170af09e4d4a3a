package evidence

import (
	"strconv"
	"strings"
)

// MotionCounts says how many elements were seen to move in a pass.
type MotionCounts struct {
	Animated, Scripted, Canvases int
	// Moving counts each element that moved in any of those ways once. Settled are those of them that were watched
	// until they came to rest or, for an animation without end, through a whole cycle.
	Moving, Settled int
}

type mover struct {
	animated, scripted, painted, restless bool
	canvas                                Bag
}

// MotionOf goes through a pass's checkpoints.
func MotionOf(checkpoints []Checkpoint) (counts MotionCounts) {
	movers := map[[2]int]*mover{}
	var visit func(n *Node, frame int)
	visit = func(n *Node, frame int) {
		if n.Bags[Motion] != "" || n.Bags[Canvas] != "" {
			key := [2]int{frame, n.ID}
			if movers[key] == nil {
				movers[key] = &mover{canvas: n.Bags[Canvas]}
			}
			movers[key].see(n)
		}
		for _, child := range n.Children {
			if child.Tag == "#document" {
				visit(child, frame*31+n.ID)
			} else {
				visit(child, frame)
			}
		}
	}
	for _, checkpoint := range checkpoints {
		if checkpoint.Root != nil {
			for _, m := range movers {
				m.restless = false
			}
			visit(checkpoint.Root, 0)
		}
	}
	add := func(count *int, holds bool) {
		if holds {
			*count++
		}
	}
	for _, m := range movers {
		moved := m.animated || m.scripted || m.painted
		add(&counts.Animated, m.animated)
		add(&counts.Scripted, m.scripted)
		add(&counts.Canvases, m.painted)
		add(&counts.Moving, moved)
		add(&counts.Settled, moved && !m.restless)
	}
	return counts
}

func (m *mover) see(n *Node) {
	if m.canvas != n.Bags[Canvas] {
		m.canvas, m.painted, m.restless = n.Bags[Canvas], true, true
	}
	for name, value := range n.Bags[Motion].All {
		if strings.HasPrefix(name, "path of ") {
			m.scripted, m.restless = true, true
		}
		animation, isProgress := strings.CutSuffix(name, "progress")
		m.animated = m.animated || isProgress
		if at, running := strings.CutPrefix(value, "running at "); isProgress && running {
			cycles, _ := strconv.ParseFloat(at, 64)
			timing := n.Bags[Motion].Get(animation + "timing")
			m.restless = m.restless || !strings.Contains(timing, "of a scroll") && (cycles < 1 || !strings.Contains(timing, "Infinity times"))
		}
	}
}
