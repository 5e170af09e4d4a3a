package judge

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/evidence/view"
)

// childPlaces gives the place of each of an element's children, in one pass.
func childPlaces(parent *place) []*place {
	kin, places := map[string]int{}, make([]*place, len(parent.node.Children))
	for i, child := range parent.node.Children {
		kin[child.Tag]++
		places[i] = &place{parent: parent, node: child, nth: kin[child.Tag]}
	}
	for _, p := range places {
		p.kin = kin[p.node.Tag]
	}
	return places
}

// visitElements goes through one pass's tree, with each element's place, inherited marks and document origin.
func visitElements(root *evidence.Node, visit func(surroundings)) {
	var descend func(surroundings)
	descend = func(at surroundings) {
		n := at.place.node
		at.origin, at.marks = originWithin(n, at), marksOf([]*evidence.Node{n}, at.marks)
		visit(at)
		for _, at.place = range childPlaces(at.place) {
			descend(at)
		}
	}
	descend(surroundings{place: &place{node: root}})
}

// elementAt returns the smallest element around a point of the viewport, or nil.
func elementAt(root *evidence.Node, p image.Point) (found *evidence.Node) {
	least := math.MaxInt
	visitElements(root, func(at surroundings) {
		if box := viewportBox(at.place.node, at.origin); p.In(box) && box.Dx()*box.Dy() <= least {
			found, least = at.place.node, box.Dx()*box.Dy()
		}
	})
	return found
}

// wholesaleShare is the percentage of a page's content from which an entry counts as covering the page.
const wholesaleShare = 90

// refuseWholesale fails for an entry that looks narrow, such as #app, yet covers the whole page in some pass of either side.
func refuseWholesale(entries []Allow, e comparison, mode Comparison) error {
	if entry, why := findWholesale(entries, e, mode); entry != nil {
		return fmt.Errorf("the allow entry for %q is wholesale: %s; name the element that varies", entry.Field+entry.Selector, why)
	}
	return nil
}

func findWholesale(entries []Allow, e comparison, mode Comparison) (entry *Allow, why string) {
	all := slices.DeleteFunc(newAllowances(entries), func(a *allowance) bool { return a.Selector == "" && !strings.Contains(a.Field, "*") })
	if len(all) == 0 {
		return nil, ""
	}
	elements, compared := newViewer(Strict, entries), newViewer(mode, entries)
	for _, result := range slices.Concat(e.live, e.replay) {
		// A page that is still loading may consist of nothing but the part that varies.
		var fullest *evidence.Node
		for _, checkpoint := range result.Checkpoints {
			if checkpoint.Root == nil {
				continue
			}
			if fullest == nil || checkpoint.Root.Fields > fullest.Fields {
				fullest = checkpoint.Root
			}
			for _, a := range all {
				if a.Selector != "" && marksTheTop(elements.Of(checkpoint.Root, view.Site{}), a.Selector) {
					return &a.Allow, "it matches <html> or <body> at " + checkpoint.Name
				}
			}
		}
		for _, a := range all {
			if fullest != nil && a.coversPage(compared.Of(fullest, e.siteOf(result)), image.Rect(0, 0, result.Used.Width, result.Used.Height)) {
				return &a.Allow, fmt.Sprintf("it covers %d%% or more of what the page shows", wholesaleShare)
			}
		}
	}
	return nil, ""
}

func marksTheTop(n *evidence.Node, mark string) bool {
	return slices.ContainsFunc(n.Children, func(child *evidence.Node) bool {
		return (child.Tag == "html" || child.Tag == "body") && (slices.Contains(child.Marks, mark) || marksTheTop(child, mark))
	})
}

// coversPage counts content: displayed elements that have text of their own, or nothing inside them.
// A page's only piece of content may be named, unless it fills the viewport.
func (a *allowance) coversPage(root *evidence.Node, viewport image.Rectangle) bool {
	kind, _, _ := strings.Cut(a.Field, ":")
	content, covered, shown := 0, 0, image.Rectangle{}
	visitElements(root, func(at surroundings) {
		n := at.place.node
		box := numbers(n.Bags[evidence.Layout].Get("box"))
		if len(box) != 4 || n.Cosmetic || box[2]*box[3] == 0 || n.Bags[evidence.Text].Get("") == "" && len(n.Children) > 0 {
			return
		}
		content++
		if a.pattern == nil && slices.Contains(at.marks, a.Selector) || a.pattern != nil && a.pattern.MatchString(kind+":"+at.place.label()+mainProperty[Kind(kind)]) {
			covered, shown = covered+1, viewportBox(n, at.origin).Intersect(viewport)
		}
	})
	fillsViewport := percent(shown.Dx()*shown.Dy(), viewport.Dx()*viewport.Dy()) >= wholesaleShare
	return covered > 0 && percent(covered, content) >= wholesaleShare && (covered > 1 || fillsViewport)
}

// mainProperty is the property that all but makes up its kind.
var mainProperty = map[Kind]string{Layout: "[box]"}
