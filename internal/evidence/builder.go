package evidence

import (
	"slices"
	"strings"
)

// MaxDepth bounds a tree, so that walking it cannot use up the stack.
const MaxDepth = 5000

// Update is what a document sends at a checkpoint: the rows that changed, and the styles not sent before.
type Update struct {
	Root int
	URL  string
	Rows []Row
	// StyleNames is sent once: a line of property names for each half of a style.
	StyleNames       string
	Styles           map[int]string
	ClosedShadowRoot bool
	SlowedWebGL      bool
	Draws            int
}

// Row is one node of an Update.
type Row struct {
	ID           int
	Tag          string
	Detail, Flow Bag
	Aspects      [Aspects]Bag
	Style        []int
	Children     []int
}

// Builder turns one document's updates into trees.
type Builder struct {
	rows       map[int]*builtRow
	styleNames [][]string
	halves     map[int]string
	styles     map[[2]int]Bag
	visit      int
	tooDeep    bool
}

type builtRow struct {
	Row
	node  *Node
	visit int
}

// Build applies an update. frames gives the document inside each frame's element, by the element's id.
func (b *Builder) Build(update Update, frames map[int]*Node) *Node {
	if b.rows == nil {
		b.rows, b.halves, b.styles = map[int]*builtRow{}, map[int]string{}, map[[2]int]Bag{}
	}
	for line := range strings.Lines(update.StyleNames) {
		b.styleNames = append(b.styleNames, strings.Fields(line))
	}
	for id, values := range update.Styles {
		b.halves[id] = values
	}
	for _, row := range update.Rows {
		row.Aspects[Style] = b.style(row.Style)
		b.rows[row.ID] = &builtRow{Row: row}
	}
	b.visit, b.tooDeep = b.visit+1, false
	root := b.node(update.Root, frames, 0)
	for id, row := range b.rows {
		if row.visit != b.visit {
			delete(b.rows, id)
		}
	}
	return root
}

// TooDeep reports whether the last tree lacks what lies deeper than MaxDepth.
func (b *Builder) TooDeep() bool { return b.tooDeep }

func (b *Builder) style(ids []int) Bag {
	if len(ids) != 2 || len(b.styleNames) < 2 {
		return ""
	}
	key := [2]int(ids)
	if _, known := b.styles[key]; !known {
		var pairs []string
		for half, id := range ids {
			values := strings.Split(b.halves[id], "\x02")
			for i, name := range b.styleNames[half][:min(len(values), len(b.styleNames[half]))] {
				pairs = append(pairs, name, values[i])
			}
		}
		b.styles[key] = Pack(pairs...)
	}
	return b.styles[key]
}

func (b *Builder) node(id int, frames map[int]*Node, depth int) *Node {
	row := b.rows[id]
	if row == nil || row.visit == b.visit {
		return nil
	}
	if depth > MaxDepth {
		b.tooDeep = true
		return nil
	}
	row.visit = b.visit
	var children []*Node
	for _, childID := range row.Children {
		if child := b.node(childID, frames, depth+1); child != nil {
			children = append(children, child)
		}
	}
	if inner := frames[id]; inner != nil {
		children = append(children, inner)
	}
	if row.node == nil || !slices.Equal(children, row.node.Children) {
		row.node = (&Node{ID: id, Tag: row.Tag, Bags: row.Aspects, Detail: row.Detail, Flow: row.Flow, Children: children}).Seal()
	}
	return row.node
}
