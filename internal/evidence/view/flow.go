package view

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
)

// emptyAttribute is how a reading writes an attribute that has no value.
const emptyAttribute = `""`

// part is one child of a node: an element, one that was not read, a text, or else a space.
type part struct {
	element *evidence.Node
	// index is the element's among the node's children.
	index  int
	unread bool
	text   string
	// whole, first and last are the boxes of a text and of its first and last line. They are empty if it is not drawn.
	whole, first, last box
	changedAt          int
}

// partsOf yields a node's children in the document's order, without pseudo-elements, shadow roots and frames.
func partsOf(n *evidence.Node) iter.Seq[part] {
	return func(yield func(part) bool) {
		next := 0
		nextElement := func() part {
			for ; next < len(n.Children); next++ {
				if child := n.Children[next]; !strings.HasPrefix(child.Tag, "#") && !strings.HasPrefix(child.Tag, "::") {
					next++
					return part{element: child, index: next - 1}
				}
			}
			return part{}
		}
		corner, _ := boxOf(n)
		for kind, value := range n.Flow.All {
			p := part{unread: kind == "u"}
			switch kind {
			case "e":
				p = nextElement()
			case "t":
				p = textPart(value, corner)
			}
			if !yield(p) {
				return
			}
		}
		for p := nextElement(); p.element != nil && yield(p); p = nextElement() {
		}
	}
}

func textPart(packed string, corner box) (p part) {
	at, rest, _ := strings.Cut(packed, "|")
	numbers, text, _ := strings.Cut(rest, "|")
	p.text = text
	p.changedAt, _ = strconv.Atoi(at)
	boxes := parseBoxes(numbers)
	for i := range boxes {
		boxes[i].x, boxes[i].y = boxes[i].x+corner.x, boxes[i].y+corner.y
	}
	if len(boxes) > 0 {
		p.whole, p.first, p.last = boxes[0], boxes[len(boxes)/2], boxes[len(boxes)-1]
	}
	return p
}

// box is in the coordinates of its document.
type box struct{ x, y, width, height float64 }

func (b box) right() float64  { return b.x + b.width }
func (b box) bottom() float64 { return b.y + b.height }

func (b box) union(other box) box {
	x, y := min(b.x, other.x), min(b.y, other.y)
	return box{x, y, max(b.right(), other.right()) - x, max(b.bottom(), other.bottom()) - y}
}

// Rounding is the step of a view's boxes, in pixels. Adding up a text's place leaves errors in the hundredths.
const Rounding = 0.1

func (b box) bag() evidence.Bag {
	words := make([]string, 4)
	for i, number := range []float64{b.x, b.y, b.width, b.height} {
		words[i] = strconv.FormatFloat(math.Round(number*10)/10+0, 'f', -1, 64)
	}
	return evidence.Pack("box", strings.Join(words, " "))
}

func boxOf(n *evidence.Node) (box, bool) {
	if boxes := parseBoxes(n.Bags[evidence.Layout].Get("box")); len(boxes) == 1 {
		return boxes[0], true
	}
	return box{}, false
}

func parseBoxes(text string) (boxes []box) {
	var numbers []float64
	for word := range strings.FieldsSeq(text) {
		number, err := strconv.ParseFloat(word, 64)
		if err != nil {
			return nil
		}
		if numbers = append(numbers, number); len(numbers) == 4 {
			boxes, numbers = append(boxes, box{numbers[0], numbers[1], numbers[2], numbers[3]}), numbers[:0]
		}
	}
	return boxes
}
