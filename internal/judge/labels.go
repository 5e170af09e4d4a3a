package judge

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
)

var cssName = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

// place is where a node stands. It is put into words only if something there differs.
type place struct {
	parent *place
	node   *evidence.Node
	// nth counts it among the siblings of its tag, and kin all of those.
	nth, kin int
	text     string
}

// label names the node with a CSS selector where it can. ">>" steps into a shadow root or a frame.
func (p *place) label() string {
	if p.text == "" {
		p.text = p.spell()
	}
	return p.text
}

// scope is the prefix for anything in the same document or shadow root.
func (p *place) scope() string {
	switch {
	case p.parent == nil:
		return ""
	case strings.HasPrefix(p.node.Tag, "#"):
		return p.parent.label() + " >> "
	}
	return p.parent.scope()
}

func (p *place) spell() string {
	n := p.node
	switch id := n.Bags[evidence.DOM].Get("id"); {
	case strings.HasPrefix(n.Tag, "#"):
		return p.scope() + n.Tag[1:]
	case n.Label != "":
		return p.scope() + n.Label
	case strings.HasPrefix(n.Tag, "::"):
		return p.parent.label() + n.Tag
	case cssName.MatchString(id):
		return p.scope() + "#" + id
	case n.Tag == "body" || strings.HasPrefix(p.parent.node.Tag, "#") && p.kin == 1:
		return p.scope() + n.Tag
	}
	own := n.Tag
	if class, _, _ := strings.Cut(n.Bags[evidence.DOM].Get("class"), " "); cssName.MatchString(class) {
		own += "." + class
	}
	if p.kin > 1 {
		own += fmt.Sprintf(":nth-of-type(%d)", p.nth)
	}
	if strings.HasPrefix(p.parent.node.Tag, "#") {
		return p.scope() + own
	}
	return p.parent.label() + " > " + own
}

// sketch shows an element that one side lacks.
func sketch(n *evidence.Node) string {
	var words []string
	var gather func(*evidence.Node)
	gather = func(n *evidence.Node) {
		if text := cmp.Or(n.Bags[evidence.Text].Get(""), n.Bags[evidence.DOM].Get("name")); text != "" {
			words = append(words, text)
		}
		for _, child := range n.Children {
			if len(words) < 4 {
				gather(child)
			}
		}
	}
	gather(n)
	text := []rune(strings.Join(words, " "))
	if len(text) > 60 {
		text = append(text[:59], '…')
	}
	if (n.Cosmetic || n.Tag == "area") && len(text) == 0 {
		for property, value := range n.Bags[evidence.Style].All {
			return fmt.Sprintf("<%s at %s> %s: %s", n.Tag, n.Bags[evidence.Layout].Get("box"), property, value)
		}
	}
	return "<" + n.Tag + ">" + string(text)
}
