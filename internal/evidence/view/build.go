package view

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
)

// builder makes the behaviour or visible view of one document.
type builder struct {
	*Viewer
	site    Site
	address string
	run     *run
	gap     gap
	// loose holds paint and motion, whose place in the markup cannot be seen.
	loose *evidence.Node
	// lastChange is the time of the latest change that was made once.
	lastChange int
}

// context is what an element passes on to what is drawn inside it.
type context struct {
	// parent is the node of the view that takes it in, and owner the element itself.
	parent, owner *evidence.Node
	scope         *scope
	style         *style
	marks         []string
	opacity       float64
	decoration    string

	disabled, inForm, sentByBrowser, inSVG bool
}

// inherited gives the styles that show on all inside an element, whichever wrapper has them.
func (c context) inherited() evidence.Bag {
	return evidence.Pack("opacity", strconv.FormatFloat(math.Round(c.opacity*1000)/1000, 'f', -1, 64)) + packed("text-decoration-line", c.decoration)
}

func (v *Viewer) document(root *evidence.Node, site Site, marks []string) *evidence.Node {
	doc := &evidence.Node{Tag: root.Tag, Unordered: v.mode == Visible}
	b := &builder{Viewer: v, site: site, address: root.Bags[evidence.DOM].Get("address"), loose: doc}
	if v.mode == Behaviour {
		b.loose = &evidence.Node{Tag: "paint", Label: "paint", Unordered: true}
	}
	at := context{parent: doc, owner: root, scope: &scope{root: root}, style: v.styleOf(""), marks: marks, opacity: 1}
	b.addChildren(root, at)
	b.endRun()
	doc.Bags[evidence.Layout] = root.Bags[evidence.Layout]
	doc.Bags[evidence.Text] = packed("between checkpoints", root.Detail.Get("brief text")) + packed("title", root.Bags[evidence.Text].Get("title"))
	doc.Bags[evidence.Motion] = packed("time of brief text", root.Detail.Get("time of brief text"))
	if v.mode == Behaviour {
		doc.Children = append(doc.Children, b.loose)
		doc.Bags[evidence.DOM] = packed("address", b.destination(b.address, at))
		if b.lastChange > 0 {
			doc.Bags[evidence.Motion] += evidence.Pack("time of the last change", strconv.Itoa(b.lastChange)+" ms")
		}
	}
	return seal(doc)
}

func seal(n *evidence.Node) *evidence.Node {
	for _, child := range n.Children {
		if child.Hash == 0 {
			seal(child)
		}
	}
	return n.Seal()
}

// addChildren goes through what is drawn inside n, following shadow roots and slots.
func (b *builder) addChildren(n *evidence.Node, at context) {
	if i := slices.IndexFunc(n.Children, func(child *evidence.Node) bool { return child.Tag == "#shadow-root" }); i >= 0 {
		at.scope, n = &scope{root: n.Children[i], host: n, outer: at.scope}, n.Children[i]
	}
	parts := slices.Collect(partsOf(n))
	if n.Tag == "slot" && at.scope.host != nil {
		if assigned := assignedTo(n, at.scope.host); len(assigned) > 0 {
			parts, at.scope = assigned, at.scope.outer
		}
	}
	closed := n.Tag == "details" && n.Bags[evidence.DOM].Get("open") == ""
	for _, p := range parts {
		switch {
		case p.element != nil && (!closed || p.element.Tag == "summary"):
			b.addElement(p.element, at)
		case p.element == nil && !p.unread && !closed:
			b.addText(p, at)
		}
	}
}

func assignedTo(slot, host *evidence.Node) (assigned []part) {
	for p := range partsOf(host) {
		name := ""
		if p.element != nil {
			name = p.element.Bags[evidence.DOM].Get("slot")
		}
		if name == slot.Bags[evidence.DOM].Get("name") {
			assigned = append(assigned, p)
		}
	}
	return assigned
}

func (b *builder) addElement(n *evidence.Node, outer context) {
	dom := n.Bags[evidence.DOM]
	if n.Bags[evidence.Layout].Get("box") == "not displayed" {
		if b.mode == Behaviour && outer.sentByBrowser && n.Tag == "input" && dom.Get("type") == "hidden" {
			field := &evidence.Node{Tag: "hidden field", Label: `input "` + dom.Get("name") + `"`, Marks: slices.Concat(outer.marks, n.Marks)}
			field.Bags[evidence.DOM] = packed("field", dom.Get("name")) + packed("value", dom.Get(":value"))
			b.loose.Children = append(b.loose.Children, field)
		}
		return
	}
	at := b.enter(n, outer)
	breaks := !at.style.inline || n.Tag == "br"
	if breaks {
		b.gap = lineBreak
	}
	b.addMotion(n, at)
	if b.mode == Visible && at.opacity == 0 {
		return
	}
	if b.mode == Behaviour && at.style.shown {
		b.addPaint(n, at, outer)
	}
	if node := b.meaningOf(n, at, outer); node != nil {
		outer.parent.Children = append(outer.parent.Children, node)
		if b.mode == Behaviour {
			at.parent = node
		}
		if last := len(n.Children) - 1; last >= 0 && n.Children[last].Tag == "#document" {
			node.Children = append(node.Children, b.document(n.Children[last], b.site, at.marks))
		}
	}
	if !at.style.hidesContent {
		b.addChildren(n, at)
	}
	if breaks {
		b.gap = lineBreak
	}
}

func (b *builder) enter(n *evidence.Node, at context) context {
	dom := n.Bags[evidence.DOM]
	at.owner, at.style = n, b.styleOf(n.Bags[evidence.Style])
	at.opacity *= at.style.opacity
	if len(n.Marks) > 0 {
		at.marks = slices.Concat(at.marks, n.Marks)
	}
	if at.style.decoration != "" {
		at.decoration = at.style.decoration
	}
	at.disabled = at.disabled || n.Tag == "fieldset" && dom.Get("disabled") != ""
	at.inSVG = at.inSVG && n.Tag != "foreignObject" || n.Tag == "svg"
	if n.Tag == "form" {
		at.inForm, at.sentByBrowser = true, dom.Get("action") != "" || dom.Get("method") != "" && dom.Get("method") != "dialog"
	}
	return at
}

// meaningOf returns the node for an element that is more than a wrapper, or nil.
func (b *builder) meaningOf(n *evidence.Node, at, outer context) *evidence.Node {
	role := roleOf(n)
	own, hasBox := boxOf(n)
	isOption := n.Tag == "option" || n.Tag == "optgroup"
	if !at.style.shown || !hasBox && !at.style.boxless && (b.mode == Visible || !isOption) {
		return nil
	}
	var states map[string]string
	switch {
	case b.mode == Behaviour:
		states = b.behaviourStates(n, role, outer)
	case role == "" || groupingRoles.MatchString(role):
		return nil
	default:
		states = b.shownStates(n, role, outer)
	}
	node := &evidence.Node{Tag: role, Element: n, Marks: at.marks}
	for _, name := range slices.Sorted(maps.Keys(states)) {
		node.Bags[evidence.DOM] += packed(name, states[name])
	}
	if role == "" && node.Bags[evidence.DOM] == "" && n.Tag != "html" {
		return nil
	}
	if role == "" {
		node.Tag = "element"
	}
	node.Label, node.Bags[evidence.Canvas] = labelOf(n), n.Bags[evidence.Canvas]
	if boxedRoles.MatchString(role) {
		node.Bags[evidence.Layout] = own.bag()
		if b.mode == Behaviour {
			node.Bags[evidence.Style] = at.style.feel
		}
	}
	return node
}

// addPaint lists what an element draws, and how its box takes gestures.
func (b *builder) addPaint(n *evidence.Node, at, outer context) {
	own, hasBox := boxOf(n)
	add := func(tag, label string, look evidence.Bag) *evidence.Node {
		node := &evidence.Node{Tag: tag, Label: label, Marks: at.marks, Cosmetic: tag != "area"}
		node.Bags[evidence.Style], node.Bags[evidence.Layout] = b.withContent(look), own.bag()
		b.loose.Children = append(b.loose.Children, node)
		return node
	}
	for _, child := range n.Children {
		if strings.HasPrefix(child.Tag, "::") {
			s := b.styleOf(child.Bags[evidence.Style])
			node := add("generated content", labelOf(n)+child.Tag, s.paint+s.text+child.Bags[evidence.Layout]+at.inherited())
			node.Bags[evidence.Text] = b.withContent(child.Bags[evidence.Text])
		}
	}
	if !hasBox {
		return
	}
	look := at.style.paint + at.style.marker
	switch source := n.Detail.Get("source"); {
	case source != "":
		look += evidence.Pack("content", b.site.Content(source)) + at.style.picture
	case at.inSVG && shapes.MatchString(n.Tag):
		look += at.style.shape + packed("d", n.Bags[evidence.DOM].Get("d")+n.Bags[evidence.DOM].Get("points"))
	case n.Tag == "input" || n.Tag == "textarea" || n.Tag == "select":
		look += at.style.text + at.style.picture
	}
	if look != "" && own.width*own.height > 0 {
		add("box", labelOf(n), look+at.inherited())
	}
	area, scroll := at.style.area, n.Bags[evidence.Layout].Get("scroll")
	// A text or a control inside has its own entry.
	if at.style.feel != outer.style.feel && n.Tag != "html" && roleOf(n) == "" && wordsIn(n, 1) == "" {
		area += at.style.feel
	}
	if area != "" || scroll != "" {
		add("area", labelOf(n), area).Bags[evidence.Layout] += packed("scroll", scroll)
	}
}

var (
	shapes = regexp.MustCompile(`^(path|rect|circle|ellipse|line|polyline|polygon|text|image|use)$`)
	smil   = regexp.MustCompile(`^(animate|animateTransform|animateMotion|set)$`)
	// seenPaths are the attributes whose changes move something. What any other brings about shows in the styles.
	seenPaths = regexp.MustCompile(`^path of ([^@]|@(transform|d|points|c?[xy][12]?|r|hidden)$)`)
	// However text is shown and hidden, it is compared as text.
	hidingPaths = regexp.MustCompile(`^path of (@hidden|display|visibility)$`)
)

// addMotion leaves out the element's box: a wrapper may move in one build where the content moves in another.
func (b *builder) addMotion(n *evidence.Node, at context) {
	var motion evidence.Bag
	for name, value := range n.Bags[evidence.Motion].All {
		switch isPath := strings.HasPrefix(name, "path of "); {
		case name == "time of change":
			ms, _ := strconv.Atoi(strings.TrimSuffix(value, " ms"))
			b.lastChange = max(b.lastChange, ms)
		case name == "time of brief text", isPath && !seenPaths.MatchString(name), hidingPaths.MatchString(name) && wordsIn(n, 1) != "":
		default:
			motion += evidence.Pack(name, value)
		}
	}
	if b.mode == Behaviour && smil.MatchString(n.Tag) {
		for name, value := range n.Bags[evidence.DOM].All {
			if !slices.Contains([]string{"id", "class", "href", "xlink:href"}, name) {
				motion += evidence.Pack(name, value)
			}
		}
	}
	motion += packed("animated picture from the network", strings.Join(b.animatedPictures(n), "; "))
	if motion != "" {
		node := &evidence.Node{Tag: "motion", Label: labelOf(n), Marks: at.marks}
		node.Bags[evidence.Motion] = b.withContent(motion)
		b.loose.Children = append(b.loose.Children, node)
	}
}

// animatedPictures describes those that an element shows, since screenshots have only their first frames.
func (b *builder) animatedPictures(n *evidence.Node) (animations []string) {
	addresses := slices.Clip(b.styleOf(n.Bags[evidence.Style]).addresses)
	switch {
	case n.Tag == "image":
		addresses = append(addresses, n.Detail.Get("address"))
	case n.Detail.Get("source") != "":
		addresses = append(addresses, n.Detail.Get("source"))
	case strings.HasPrefix(n.Tag, "::"):
		addresses = append(addresses, addressesIn(n.Bags[evidence.Text])...)
	}
	for _, address := range addresses {
		if animation := b.site.Animation(address); animation != "" {
			animations = append(animations, animation)
		}
	}
	for _, child := range n.Children {
		if strings.HasPrefix(child.Tag, "::") {
			animations = append(animations, b.animatedPictures(child)...)
		}
	}
	return animations
}
