package judge

import (
	"fmt"
	"image"
	"image/draw"
	"maps"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/view"
)

// lateMoments is how many checkpoints, from the end of the load, the control reads: those at 0.3, 1, 3 and 8 s.
const lateMoments = 4

const (
	frozenNote  = "it keeps changing on the real clock, and stands still when driven"
	blankNote   = "it is blank only when driven"
	differsNote = "it is at rest on both clocks, yet differs"
)

// clockComparison holds a pass that was left alone against the driven ones. The two never read a page at the
// same moment, so only what stands still in every driven pass is judged, and only by what it does for seconds on end.
type clockComparison struct {
	*ledger
	tolerance Tolerance
	// driven is how many of the columns, which come first, are checkpoints of driven passes. The last three are the control's.
	driven int
	// closedRoots is set if the page has shadow roots that the control, having no hooks, cannot see into.
	closedRoots bool
	canvases    []region
}

type region struct {
	target string
	box    image.Rectangle
	marks  []string
}

func (c *ControlPass) compareClock(_ comparison, o *Options) (fields []Field, unread string) {
	end := len(LoadOf(c.Plain[0].Actions)) + 1
	if end < lateMoments {
		return nil, "the drive ended during the load"
	}
	var columns []evidence.Checkpoint
	for _, result := range append(slices.Clip(c.Plain), c.Result) {
		if len(result.Checkpoints) < end {
			return nil, fmt.Sprintf("a pass ended early: %v", result.Stopped)
		}
		columns = append(columns, result.Checkpoints[end-lateMoments:end]...)
	}
	driven := len(columns) - lateMoments
	columns = slices.Delete(columns, driven, driven+1)
	roots, shots := make([]*evidence.Node, len(columns)), make([][]byte, len(columns))
	viewer := newViewer(Strict, o.allows)
	for i, column := range columns {
		roots[i], shots[i] = viewer.Of(column.Root, view.Site{}), column.Screenshot
		if column.Root == nil {
			return nil, "a pass could not be read: " + column.Unread
		}
	}
	pictures, err := decodeShots(shots)
	if err != nil {
		return nil, "the screenshots cannot be compared: " + err.Error()
	}
	l := &ledger{terms: o.terms, livePasses: 1, checkpoint: columns[driven-1].Name}
	l.allows = newAllowances(o.allows)
	cc := &clockComparison{ledger: l, tolerance: o.Tolerance, driven: driven, closedRoots: c.Plain[0].ClosedShadowRoot}
	cc.walk(roots, surroundings{place: &place{node: roots[0]}}, false)
	cc.comparePictures(pictures, roots, c.Plain[0].Used.Scale)
	return l.sorted(residual), ""
}

// finding applies the rules to one reading's columns. It returns "" unless the driven passes are shown to be wrong.
func (c *clockComparison) finding(same func(i, j int) bool, needsEarly bool) string {
	stillSince := func(moment int) bool {
		for i := range c.driven {
			if i%lateMoments >= moment && !same(i, c.driven-1) {
				return false
			}
		}
		return true
	}
	at1, at3, at8 := c.driven, c.driven+1, c.driven+2
	switch {
	case stillSince(0) && !same(at1, at3) && !same(at3, at8):
		return frozenNote
	case (stillSince(0) || !needsEarly && stillSince(1)) && same(at3, at8) && !same(c.driven-1, at8):
		return differsNote
	}
	return ""
}

func (c *clockComparison) record(r reading, driven, alone string) bool {
	if r.note == "" || c.allows.covering(r.name(), r.kind, r.marks) != nil {
		return false
	}
	r.values = []string{driven, alone}
	c.list(residual, r, "", nil)
	return true
}

// walk goes through one element, which some columns may lack. Inside one that moves or has been listed, styles and boxes say nothing new.
func (c *clockComparison) walk(nodes []*evidence.Node, around surroundings, contentOnly bool) {
	last := nodes[c.driven-1]
	around.marks, around.origin = marksOf(nodes, around.marks), originWithin(last, around)
	if last.Bags[evidence.Canvas] != "" {
		c.canvases = append(c.canvases, region{around.place.label(), viewportBox(last, around.origin).Inset(6), around.marks})
	}
	// Motion with a period that divides the checkpoints looks still at each of them, but leaves a trace.
	restless := false
	for i, n := range nodes[:c.driven] {
		restless = restless || i%lateMoments >= 2 && n != nil && (n.Bags[evidence.Motion] != "" || n.Bags[evidence.Text].Get("between checkpoints") != "")
	}
	contentOnly = contentOnly || restless
	for _, aspect := range []evidence.Aspect{evidence.DOM, evidence.Text, evidence.Canvas, evidence.Style, evidence.Layout} {
		looks := aspect == evidence.Style || aspect == evidence.Layout
		if !restless && (!looks || !contentOnly) && c.compareBags(nodes, aspect, around, looks) {
			contentOnly = true
		}
	}

	children := make([][]*evidence.Node, len(nodes))
	for i, n := range nodes {
		if n != nil {
			children[i] = n.Children
		}
	}
	slots := evidence.Align(children)
	for i, at := range placesOf(slots, around.place, children) {
		slot, inside := slots[i].Nodes, around
		inside.place = at
		if slot[c.driven-1] != nil && slot[len(slot)-1] != nil {
			c.walk(slot, inside, contentOnly)
		} else if !restless && !slots[i].Ambiguous && (!c.closedRoots || slot[c.driven-1] == nil) {
			c.comparePresence(slot, inside)
		}
	}
}

func (c *clockComparison) comparePresence(nodes []*evidence.Node, around surroundings) {
	shown := func(n *evidence.Node) string {
		if n == nil {
			return ""
		}
		return sketch(n)
	}
	note := c.finding(func(i, j int) bool { return (nodes[i] == nil) == (nodes[j] == nil) }, false)
	if note == differsNote {
		r := reading{kind: DOM, target: around.place.label(), marks: marksOf(nodes, around.marks), note: "it exists on one clock only"}
		c.record(r, shown(nodes[c.driven-1]), shown(nodes[len(nodes)-1]))
	}
}

// compareBags lists the first property of an aspect that is wrong, and says whether there was one.
func (c *clockComparison) compareBags(nodes []*evidence.Node, aspect evidence.Aspect, around surroundings, needsEarly bool) bool {
	if !slices.ContainsFunc(nodes, func(n *evidence.Node) bool { return n != nil && n.Bags[aspect] != nodes[c.driven-1].Bags[aspect] }) {
		return false
	}
	values := map[string][]string{}
	for i, n := range nodes {
		if n == nil {
			continue
		}
		for property, value := range n.Bags[aspect].All {
			if values[property] == nil {
				values[property] = make([]string, len(nodes))
			}
			values[property][i] = value
		}
	}
	agree := identical
	if aspect == evidence.Layout {
		agree = within(max(1, c.tolerance.LayoutPx))
	}
	for _, property := range slices.Sorted(maps.Keys(values)) {
		column := values[property]
		driven, alone := column[c.driven-1], column[len(column)-1]
		// The real clock keeps no history and no playing time, and without our hook a WebGL canvas reads as blank.
		if property == "between checkpoints" || property == ":playback" || aspect == evidence.Canvas && isBlank(alone) {
			continue
		}
		r := reading{kind: kindOf[aspect], target: around.place.label(), property: property, marks: around.marks}
		r.note = c.finding(func(i, j int) bool { return allAgree([]string{column[i], column[j]}, agree) }, needsEarly)
		// A picture that builds up frame by frame comes to rest on other pixels, so screenshots judge a canvas at rest.
		if aspect == evidence.Canvas && r.note == differsNote {
			if r.note = ""; isBlank(driven) {
				r.note = blankNote
			}
		}
		if c.record(r, driven, alone) {
			return true
		}
	}
	return false
}

func isBlank(canvas string) bool { return strings.HasSuffix(canvas, "blank") }

// comparePictures judges each canvas in view, and the whole viewport, by the screenshots.
func (c *clockComparison) comparePictures(pictures []*image.RGBA, roots []*evidence.Node, scale float64) {
	bounds := pictures[0].Rect
	for _, root := range roots {
		for _, box := range c.allowedBoxes(root, surroundings{place: &place{node: root}}) {
			for _, picture := range pictures {
				draw.Draw(picture, scaleBox(box.Rectangle, scale), image.Black, image.Point{}, draw.Src)
			}
		}
	}
	for _, canvas := range c.canvases {
		if box := scaleBox(canvas.box, scale).Intersect(bounds); !box.Empty() && c.allows.covering("canvas:"+canvas.target, Canvas, canvas.marks) == nil {
			c.record(reading{kind: Pixels, target: canvas.target, note: c.pictureFinding(pictures, box)}, "", "")
		}
	}
	c.record(reading{kind: Pixels, target: "viewport", note: c.pictureFinding(pictures, bounds)}, "", "")
}

func (c *clockComparison) pictureFinding(pictures []*image.RGBA, box image.Rectangle) string {
	// Two ways of drawing frames may round a colour differently, or draw an edge a little apart.
	const slack, sliver = 24, 200
	differing := func(a, b *image.RGBA, at func(x, y int) (int, int)) (count int) {
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				p, q := a.RGBAAt(x, y), b.RGBAAt(at(x, y))
				if max(max(p.R, q.R)-min(p.R, q.R), max(p.G, q.G)-min(p.G, q.G), max(p.B, q.B)-min(p.B, q.B)) > slack {
					count++
				}
			}
		}
		return count
	}
	blank := func(picture *image.RGBA) bool {
		return differing(picture, picture, func(int, int) (int, int) { return box.Min.X, box.Min.Y }) == 0
	}
	late := len(pictures) - 2
	if !slices.ContainsFunc(pictures[:c.driven], func(p *image.RGBA) bool { return !blank(p) }) && !slices.ContainsFunc(pictures[late:], blank) {
		return blankNote
	}
	return c.finding(func(i, j int) bool {
		if pictures[i] == pictures[j] {
			return true
		}
		count := differing(pictures[i], pictures[j], func(x, y int) (int, int) { return x, y })
		// A driven pass that changes at all is not still.
		return count == 0 || max(i, j) >= c.driven && count <= box.Dx()*box.Dy()/sliver
	}, true)
}
