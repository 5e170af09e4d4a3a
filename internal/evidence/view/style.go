package view

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/internal/evidence"
)

var textProperties = strings.Fields(`color font-family font-size font-style font-weight font-stretch font-variant-caps font-variant-numeric
	letter-spacing word-spacing text-shadow -webkit-text-fill-color -webkit-text-stroke-width`)

// feelProperties are inherited, and decide what a pointer or a caret meets.
var feelProperties = []string{"cursor", "pointer-events", "user-select", "caret-color"}

// areaDefaults are the properties by which a box takes gestures or falls on printed pages, each with the value that does nothing.
var areaDefaults = evidence.Pack("touch-action", "auto", "resize", "none", "scroll-behavior", "auto", "scroll-snap-type", "none", "scroll-snap-align", "none",
	"overscroll-behavior-x", "auto", "overscroll-behavior-y", "auto", "break-before", "auto", "break-after", "auto", "break-inside", "auto")

// Paints is false for a style that no screenshot can show.
func Paints(property string) bool {
	return !slices.Contains(feelProperties, property) && areaDefaults.Get(property) == ""
}

// paintGroups each begin with a property and its value that paints nothing. The others in a group matter only if that one does.
var paintGroups = [][]string{
	{"background-color", "rgba(0, 0, 0, 0)"},
	{"background-image", "none", "background-position", "background-size", "background-repeat", "background-clip"},
	{"border-top-width", "0px", "border-top-style", "border-top-color"},
	{"border-right-width", "0px", "border-right-style", "border-right-color"},
	{"border-bottom-width", "0px", "border-bottom-style", "border-bottom-color"},
	{"border-left-width", "0px", "border-left-style", "border-left-color"},
	{"border-image-source", "none"},
	{"outline-style", "none", "outline-width", "outline-color", "outline-offset"},
	{"box-shadow", "none"},
	{"filter", "none"},
	{"backdrop-filter", "none"},
	{"clip-path", "none"},
	{"mask-image", "none"},
	{"mix-blend-mode", "normal"},
}

var (
	cornerProperties = strings.Fields("border-top-left-radius border-top-right-radius border-bottom-right-radius border-bottom-left-radius")
	shapeProperties  = strings.Fields("fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-dashoffset stop-color")
)

// style is a computed style, sorted by what it does.
type style struct {
	text, feel, paint, area, shape, picture, marker evidence.Bag
	// addresses are those of its pictures.
	addresses []string
	// decoration is drawn through all that is inside.
	decoration    string
	transform     string
	opacity       float64
	shown, inline bool
	hidesContent  bool
	boxless       bool
}

func (v *Viewer) styleOf(bag evidence.Bag) *style {
	if known, found := v.styles.Load(bag); found {
		return known.(*style)
	}
	values := map[string]string{}
	for name, value := range bag.All {
		values[name] = value
	}
	pick := func(names ...string) (picked evidence.Bag) {
		for _, name := range names {
			picked += packed(name, values[name])
		}
		return picked
	}
	s := &style{
		text: pick(textProperties...), feel: pick(feelProperties...), shape: pick(shapeProperties...), picture: pick("object-fit", "object-position", "accent-color"),
		transform: values["text-transform"], shown: values["visibility"] != "hidden" && values["visibility"] != "collapse",
		inline: values["display"] == "inline" || values["display"] == "contents", boxless: values["display"] == "contents",
		hidesContent: values["content-visibility"] == "hidden", opacity: 1, addresses: addressesIn(bag),
	}
	if opacity, err := strconv.ParseFloat(values["opacity"], 64); err == nil {
		s.opacity = opacity
	}
	if line := values["text-decoration-line"]; line != "" && line != "none" {
		s.decoration = line
	}
	if values["display"] == "list-item" {
		s.marker = pick("list-style-type", "list-style-image")
	}
	for _, group := range paintGroups {
		if value := values[group[0]]; value != "" && value != group[1] {
			s.paint += pick(group[0]) + pick(group[2:]...)
		}
	}
	if s.paint != "" {
		s.paint += pick(cornerProperties...)
	}
	for name, idle := range areaDefaults.All {
		if values[name] != idle {
			s.area += pick(name)
		}
	}
	v.styles.Store(bag, s)
	return s
}

// packed is empty for an empty value, as a reading's bags are.
func packed(name, value string) evidence.Bag {
	if value == "" {
		return ""
	}
	return evidence.Pack(name, value)
}

var cssURL = regexp.MustCompile(`url\("([^"]*)"\)`)

// Pictures returns the addresses of an element's source and of the files in its style.
func Pictures(n *evidence.Node) []string {
	addresses := addressesIn(n.Bags[evidence.Style])
	if source := n.Detail.Get("source"); source != "" {
		addresses = append(addresses, source)
	}
	return addresses
}

func addressesIn(bag evidence.Bag) (addresses []string) {
	if !strings.Contains(string(bag), `url("`) {
		return nil
	}
	for _, match := range cssURL.FindAllStringSubmatch(string(bag), -1) {
		addresses = append(addresses, match[1])
	}
	return slices.Compact(addresses)
}

// withContent puts each file's content in place of its address. A reference within the document is left to pixels.
func (b *builder) withContent(bag evidence.Bag) evidence.Bag {
	if !strings.Contains(string(bag), `url("`) {
		return bag
	}
	return evidence.Bag(cssURL.ReplaceAllStringFunc(string(bag), func(match string) string {
		address := match[5 : len(match)-2]
		if strings.HasPrefix(address, "#") {
			return "url(#)"
		}
		return "url(" + b.site.Content(address) + ")"
	}))
}
