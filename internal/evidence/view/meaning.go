package view

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
)

// tagRoles adds to the roles that the page gives, which are those of controls.
var tagRoles = map[string]string{
	"ul": "list", "ol": "list", "menu": "list", "li": "listitem", "dl": "list", "dt": "term", "dd": "definition", "main": "main", "header": "banner", "footer": "contentinfo",
	"aside": "complementary", "article": "article", "search": "search", "form": "form", "fieldset": "group", "details": "group", "optgroup": "group", "option": "option",
	"figure": "figure", "blockquote": "blockquote", "hr": "separator", "output": "status", "tr": "row", "td": "cell", "th": "columnheader", "caption": "caption",
	"canvas": "canvas", "iframe": "iframe", "frame": "iframe", "video": "video", "audio": "audio", "object": "object", "embed": "object", "datalist": "listbox",
}

var (
	// groupingRoles only hold other things, and other markup may gain or lose them unseen.
	groupingRoles = regexp.MustCompile(`^(group|list|listitem|term|definition|row|rowgroup|cell|columnheader|caption|figure|blockquote|separator|paragraph|region|main|banner|` +
		`contentinfo|complementary|article|search|document|application|form)$`)
	// boxedRoles have a box that can be seen or hit. Any other's shows only through its text and paint.
	boxedRoles = regexp.MustCompile(`^(button|checkbox|radio|switch|textbox|searchbox|spinbutton|combobox|slider|tab|menuitem\w*|treeitem|img|progressbar|meter|canvas|iframe|video|audio|object)$`)
)

func roleOf(n *evidence.Node) string {
	role, dom := n.Detail.Get("role"), n.Bags[evidence.DOM]
	switch {
	case role != "" || dom.Get("role") != "":
		return role
	case n.Tag == "section" && n.Detail.Get("name") != "":
		return "region"
	}
	return tagRoles[n.Tag]
}

// shownStates is what a visitor gets of an element, whatever markup gives it.
func (b *builder) shownStates(n *evidence.Node, role string, at context) map[string]string {
	dom := n.Bags[evidence.DOM]
	states := map[string]string{"name": n.Detail.Get("name"), ":checked": dom.Get("aria-checked"), ":expanded": dom.Get("aria-expanded")}
	for name, value := range dom.All {
		if strings.HasPrefix(name, ":") && (name != ":image" || value == "not loaded") {
			states[name] = value
		}
	}
	states[":selected"] = cmp.Or(dom.Get("aria-selected"), dom.Get("aria-pressed"))
	if dom.Get("aria-disabled") == "true" || (at.disabled || dom.Get("disabled") != "") && slices.Contains(disableable, n.Tag) {
		states[":disabled"] = "true"
	}
	switch {
	case n.Tag == "summary":
		states[":expanded"] = map[bool]string{true: "true", false: "false"}[at.owner.Bags[evidence.DOM].Get("open") != ""]
	case role == "heading":
		states["level"] = cmp.Or(dom.Get("aria-level"), n.Tag[1:])
	case dom.Get("type") == "password":
		states["type"] = "password"
	case n.Tag == "a" || n.Tag == "area":
		states["href"] = b.destination(n.Detail.Get("address"), at)
	}
	return states
}

var disableable = []string{"button", "input", "select", "textarea", "option", "optgroup"}

// destination says where a link leads. One to a place in the page means the element there.
func (b *builder) destination(address string, at context) string {
	page, fragment, _ := strings.Cut(address, "#")
	here, _, _ := strings.Cut(b.address, "#")
	switch {
	case strings.HasPrefix(address, "javascript:"):
		return ""
	case b.mode == Visible && page == here:
		// It is clicked, and what that does is compared.
		return ""
	case b.mode == Visible:
		return strings.Replace(address, folderOf.ReplaceAllString(here, ""), "/", 1)
	case page == here && fragment != "" && at.scope.element(fragment) != nil:
		return b.site.Address(page) + "#" + at.scope.describe(fragment)
	}
	return b.site.Address(address)
}

var folderOf = regexp.MustCompile(`[^/]*(\?.*)?$`)

// actingAttributes are those that a browser acts on. The rest are the page's own, and count by what its code makes of them.
var actingAttributes = strings.Fields(`accept accesskey allow autocapitalize autocomplete autoplay capture colspan contenteditable controls dir download draggable enctype enterkeyhint
	formenctype formmethod formnovalidate formtarget hreflang inert inputmode lang loop max maxlength method min minlength multiple muted novalidate pattern ping placeholder
	popover popovertargetaction command readonly referrerpolicy rel required reversed rowspan sandbox scope spellcheck start step target title translate`)

// references hold ids. Those that only give a name are left out, since the name is compared.
var references = strings.Fields(`aria-activedescendant aria-controls aria-describedby aria-details aria-errormessage aria-flowto aria-owns commandfor form headers list popovertarget`)

// statesByOtherNames are attributes that shownStates has read.
var statesByOtherNames = strings.Fields("aria-checked aria-disabled aria-expanded aria-label aria-labelledby aria-level aria-pressed aria-selected")

// behaviourStates adds all else that assistive technology, the keyboard and the browser go by.
func (b *builder) behaviourStates(n *evidence.Node, role string, at context) map[string]string {
	states, dom := b.shownStates(n, role, at), n.Bags[evidence.DOM]
	for name, value := range dom.All {
		switch {
		case slices.Contains(references, name):
			var targets []string
			for id := range strings.FieldsSeq(value) {
				targets = append(targets, at.scope.describe(id))
			}
			states[name] = strings.Join(targets, ", ")
		case slices.Contains(statesByOtherNames, name), name == "aria-hidden" && value == "false":
		case name == "rel":
			states[name] = strings.Join(slices.Sorted(slices.Values(strings.Fields(value))), " ")
		case name == "method":
			states[name] = strings.TrimPrefix(strings.ToLower(value), "get")
		case slices.Contains(switches, name):
			states[name] = "true"
		case strings.HasPrefix(name, "aria-"), slices.Contains(actingAttributes, name):
			states[name] = value
		}
	}
	states["tab order"] = n.Detail.Get("tab")
	kind := strings.ToLower(dom.Get("type"))
	switch n.Tag {
	case "input":
		states["type"] = cmp.Or(kind, "text")
	case "button":
		if at.inForm {
			states["type"] = cmp.Or(kind, "submit")
		}
	case "progress", "meter":
		states["value"] = dom.Get("value")
	case "option":
		states["name"] = wordsIn(n, 200)
	}
	if n.Tag == "form" || dom.Get("formaction") != "" {
		states["action"] = b.site.Address(n.Detail.Get("address"))
	}
	// Only in a form that the browser sends is a field's name more than the script's own word for it.
	if at.sentByBrowser && slices.Contains(disableable, n.Tag) {
		states["field"] = dom.Get("name")
		if n.Tag != "textarea" && dom.Get(":value") == "" {
			states["value"] = dom.Get("value")
		}
	}
	if role == "" && states["tab order"] == "" {
		// A script may rest the focus on any wrapper, which shows in what the next key does.
		delete(states, ":focus")
	}
	return states
}

// switches are the attributes that count by being there, whatever their value.
var switches = strings.Fields("autoplay controls formnovalidate inert loop multiple muted novalidate readonly required reversed")

// scope is a document or a shadow root, within which ids are looked up.
type scope struct {
	root *evidence.Node
	byID map[string]*evidence.Node
	// host is a shadow root's element, and outer the scope that it stands in.
	host  *evidence.Node
	outer *scope
}

func (s *scope) element(id string) *evidence.Node {
	if s.byID == nil {
		s.byID = map[string]*evidence.Node{}
		var index func(*evidence.Node)
		index = func(n *evidence.Node) {
			for _, child := range slices.Backward(n.Children) {
				if !strings.HasPrefix(child.Tag, "#") {
					index(child)
					s.byID[child.Bags[evidence.DOM].Get("id")] = child
				}
			}
		}
		index(s.root)
	}
	return s.byID[id]
}

// describe says what an id points at, in words that owe nothing to the markup.
func (s *scope) describe(id string) string {
	target := s.element(id)
	if target == nil {
		return "(nothing)"
	}
	const enough = 60
	words := []rune(cmp.Or(wordsIn(target, 4*enough), target.Detail.Get("name"), "an empty element"))
	return "(" + string(words[:min(len(words), enough)]) + ")"
}
