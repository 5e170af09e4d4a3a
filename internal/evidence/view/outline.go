package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
)

// Line is an element or a text, in the document's order.
type Line struct {
	Depth int `json:"depth"`
	// Element is empty for a text.
	Element string `json:"element,omitempty"`
	Role    string `json:"role,omitempty"`
	Name    string `json:"name,omitempty"`
	Text    string `json:"text,omitempty"`
	// Box is the left, top, width and height in the document.
	Box string `json:"box,omitempty"`
	// States are the attributes and states that a visitor meets.
	States map[string]string `json:"states,omitempty"`
	// Styles leaves out initial values, and those that are inherited.
	Styles string `json:"styles,omitempty"`
}

// inheritedStyles and ownStyles are those that most of a page's look comes from. Each own one has the values that are not worth a mention.
var (
	inheritedStyles = strings.Fields("color font-family font-size font-weight font-style line-height letter-spacing text-align text-transform white-space-collapse text-shadow list-style-type cursor visibility fill stroke")
	ownStyles       = func() (all [][]string) {
		for _, row := range []string{
			"display|block|inline", "position|static", "z-index|auto", "box-sizing|content-box", "flex-direction|row", "flex-wrap|nowrap", "justify-content|normal", "align-items|normal",
			"row-gap|normal", "column-gap|normal", "overflow-x|visible", "overflow-y|visible", "background-color|rgba(0, 0, 0, 0)", "background-image|none", "box-shadow|none", "opacity|1",
			"transform|none", "filter|none", "clip-path|none", "text-decoration-line|none", "appearance|none", "transition-property|all", "transition-duration|0s", "animation-duration|0s|auto",
		} {
			all = append(all, strings.Split(row, "|"))
		}
		return all
	}()
)

// Looks writes an element's main styles as CSS. It leaves out what the element inherits from parent, which may be empty.
func Looks(style, parent evidence.Bag) string {
	values := map[string]string{}
	for name, value := range style.All {
		values[name] = value
	}
	var all []string
	add := func(name, value string, unsaid ...string) {
		if value != "" && !slices.Contains(unsaid, value) {
			all = append(all, name+": "+value)
		}
	}
	each := func(format string, parts ...string) (found []string) {
		for _, part := range parts {
			found = append(found, values[strings.Replace(format, "*", part, 1)])
		}
		if len(slices.Compact(slices.Clone(found))) == 1 {
			return found[:1]
		}
		return found
	}
	for _, name := range inheritedStyles {
		if parent != "" {
			add(name, values[name], parent.Get(name))
		} else {
			add(name, values[name], "normal", "none", "auto", "start", "collapse", "disc", "visible", map[string]string{"fill": "rgb(0, 0, 0)"}[name])
		}
	}
	for _, own := range ownStyles {
		add(own[0], values[own[0]], own[1:]...)
	}
	sides := []string{"top", "right", "bottom", "left"}
	add("padding", strings.Join(each("padding-*", sides...), " "), "0px")
	add("border-radius", strings.Join(each("border-*-radius", "top-left", "top-right", "bottom-right", "bottom-left"), " "), "0px")
	if widths := strings.Join(each("border-*-width", sides...), " "); widths != "0px" && !slices.Equal(each("border-*-style", sides...), []string{"none"}) {
		add("border-width", widths)
		add("border-style", strings.Join(each("border-*-style", sides...), " "))
		add("border-color", strings.Join(each("border-*-color", sides...), " "))
	}
	// A control that has no ring when it has the focus says so.
	if values["outline-style"] == "none" && parent == "" && values["appearance"] != "none" {
		add("outline", "none")
	} else if values["outline-style"] != "none" {
		add("outline", strings.TrimSpace(values["outline-width"]+" "+values["outline-style"]+" "+values["outline-color"]))
	}
	return strings.Join(all, "; ")
}

// Hint describes an element for someone who is to build it again.
func Hint(n *evidence.Node) string {
	own, _ := boxOf(n)
	return labelOf(n) + " at " + own.bag().Get("box") + " has " + Looks(n.Bags[evidence.Style], "")
}

var shownAttributes = strings.Fields("type href src alt title placeholder disabled open")

// Outline lists what a document displays. With selectors, it lists only what is inside their matches.
func Outline(root *evidence.Node, selectors ...Selector) []Line {
	lines := []Line{}
	var visit func(n *evidence.Node, depth int, parent evidence.Bag, inside bool)
	visit = func(n *evidence.Node, depth int, parent evidence.Bag, inside bool) {
		if n.Bags[evidence.Layout].Get("box") == "not displayed" {
			return
		}
		inside = inside || len(n.Marks) > 0
		if inside && !strings.HasPrefix(n.Tag, "#") {
			lines = append(lines, lineOf(n, depth, parent))
			depth, parent = depth+1, n.Bags[evidence.Style]
		}
		visitTagged := func(tags ...string) {
			for _, child := range n.Children {
				if slices.Contains(tags, child.Tag) {
					visit(child, depth, parent, inside)
				}
			}
		}
		visitTagged("::before", "#shadow-root", "#document")
		for p := range partsOf(n) {
			if p.element != nil {
				visit(p.element, depth, parent, inside)
			} else if inside && p.whole.width > 0 {
				lines = append(lines, Line{Depth: depth, Text: p.text, Box: p.whole.bag().Get("box")})
			}
		}
		visitTagged("::after")
	}
	visit(mark(root, selectors), 0, "", len(selectors) == 0)
	return lines
}

func lineOf(n *evidence.Node, depth int, parent evidence.Bag) Line {
	line := Line{Depth: depth, Element: n.Tag, Role: roleOf(n), Name: n.Detail.Get("name"), Text: n.Bags[evidence.Text].Get("content"), Styles: Looks(n.Bags[evidence.Style], parent)}
	if label, _, _ := strings.Cut(labelOf(n), ` "`); label != n.Tag {
		line.Element = n.Tag + strings.TrimPrefix(label, n.Tag)
	}
	own, hasBox := boxOf(n)
	line.Box = cmp.Or(map[bool]string{true: own.bag().Get("box")}[hasBox], n.Bags[evidence.Layout].Get("size and offsets"))
	for name, value := range n.Bags[evidence.DOM].All {
		if slices.Contains(shownAttributes, name) || strings.HasPrefix(name, ":") || strings.HasPrefix(name, "aria-") {
			if line.States == nil {
				line.States = map[string]string{}
			}
			line.States[name] = value
		}
	}
	return line
}
