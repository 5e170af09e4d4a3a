package landing

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
)

type role int

const (
	prose role = iota
	heading
	link
	button
	label
	password
	// identity is a field for a user's name or email address, or for a one-time code.
	identity
	otherField
	challengeWidget
)

// part is one thing that a page shows.
type part struct {
	role role
	text string
	// aside is true in a header, footer, sidebar or menu, and inDialog in a dialog.
	aside, inDialog bool
	// top is true for a heading of the first level.
	top bool
}

// outline is what a page shows, in the document's order.
type outline struct {
	title string
	parts []part
}

var (
	identityHint  = regexp.MustCompile(`(?i)e-?mail|user|login|identifier|phone|one-time-code|verification code|benutzer|usuario|identifiant`)
	challengeHint = regexp.MustCompile(`(?i)cf-turnstile|g-recaptcha|h-captcha|px-captcha|challenges\.cloudflare\.com|captcha-delivery\.com|challenge-(form|running|stage)`)
	asideHint     = regexp.MustCompile(`(?i)(^| )(site-?|page-?|main-?)?(header|masthead|navbar|top-?bar|sidebar|footer)( |$)`)
)

func outlineOf(root *evidence.Node) outline {
	o := outline{title: root.Bags[evidence.Text].Get("title")}
	o.add(root, part{})
	return o
}

func (o *outline) add(n *evidence.Node, around part) {
	dom := n.Bags[evidence.DOM]
	if n.Bags[evidence.Layout].Get("box") == "not displayed" || strings.HasPrefix(n.Tag, "::") {
		return
	}
	kind := cmp.Or(dom.Get("role"), n.Tag)
	named := dom.Get("id") + " " + dom.Get("class")
	around.aside = around.aside || slices.Contains([]string{"header", "banner", "nav", "navigation", "aside", "complementary", "footer", "contentinfo"}, kind) ||
		n.Tag != "body" && n.Tag != "html" && asideHint.MatchString(named)
	around.inDialog = around.inDialog || kind == "dialog" || kind == "alertdialog"
	p := around
	p.role, p.text = roleOf(kind, dom), n.Bags[evidence.Text].Get("")
	switch p.role {
	case heading, link, button:
		p.text = cmp.Or(textWithin(n), dom.Get("aria-label"), dom.Get("value"), dom.Get("name"))
		p.top = kind == "h1" || dom.Get("aria-level") == "1"
	case password, identity, otherField:
		p.text = dom.Get("name")
	case prose:
		if challengeHint.MatchString(named + " " + dom.Get("src")) {
			p.role = challengeWidget
		}
	}
	if (p.role != prose || p.text != "") && n.Bags[evidence.Style].Get("visibility") != "hidden" {
		o.parts = append(o.parts, p)
	}
	if slices.Contains([]role{heading, link, button, otherField}, p.role) {
		return
	}
	for _, child := range n.Children {
		o.add(child, around)
	}
}

func roleOf(kind string, dom evidence.Bag) role {
	switch kind {
	case "h1", "h2", "h3", "heading":
		return heading
	case "a", "link":
		return link
	case "button":
		return button
	case "label":
		return label
	case "textarea":
		return otherField
	case "input", "textbox":
		return roleOfInput(dom)
	}
	return prose
}

func roleOfInput(dom evidence.Bag) role {
	switch kind := strings.ToLower(dom.Get("type")); kind {
	case "password":
		return password
	case "submit", "button", "image":
		return button
	case "hidden", "checkbox", "radio", "search", "reset":
		return prose
	default:
		hints := []string{kind, dom.Get("name"), dom.Get("id"), dom.Get("autocomplete"), dom.Get("placeholder"), dom.Get("aria-label")}
		if slices.ContainsFunc(hints, identityHint.MatchString) {
			return identity
		}
		return otherField
	}
}

func textWithin(n *evidence.Node) string {
	text := n.Bags[evidence.Text].Get("")
	for _, child := range n.Children {
		text += " " + textWithin(child)
	}
	return strings.TrimSpace(text)
}

// main leaves out the header, footer, sidebars and menus, unless the page has nothing else.
func (o outline) main() outline {
	parts := slices.DeleteFunc(slices.Clone(o.parts), func(p part) bool { return p.aside })
	if len(parts) > 0 {
		o.parts = parts
	}
	return o
}

func (o outline) count(roles ...role) (n int) {
	for _, p := range o.parts {
		if slices.Contains(roles, p.role) {
			n++
		}
	}
	return n
}

// maxPhrase is the longest text that is taken for a message. A longer one may only be talking about the subject.
const maxPhrase = 200

func (o outline) says(words *regexp.Regexp, roles ...role) bool {
	return slices.ContainsFunc(o.parts, func(p part) bool {
		return slices.Contains(roles, p.role) && len(p.text) <= maxPhrase && words.MatchString(p.text)
	})
}

// isTitled looks at the title and the first heading.
func (o outline) isTitled(words *regexp.Regexp) bool {
	first := slices.IndexFunc(o.parts, func(p part) bool { return p.role == heading })
	return words.MatchString(o.title) || first >= 0 && words.MatchString(o.parts[first].text)
}

// maxSparseText is how many bytes of prose a page can have that is only there to ask for something.
const maxSparseText = 600

func (o outline) isSparse() bool {
	length := 0
	for _, p := range o.parts {
		if p.role == prose {
			length += len(p.text)
		}
	}
	return length <= maxSparseText
}
