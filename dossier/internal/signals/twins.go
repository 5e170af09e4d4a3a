package signals

import (
	"slices"
	"unicode"

	"github.com/clonegate/clonegate/dossier/internal/syntax"
)

// Smaller components all look alike.
const minComponentNodes = 30

// Component is a React component, reduced to what is needed to compare it.
type Component struct {
	File, Name                     string
	Start, End, StartLine, EndLine int

	// shingles are sorted hashes of each four nodes in a row. They leave out the names of variables and all text.
	shingles []uint32
}

func componentAt(n *syntax.Node) (Component, bool) {
	if !n.IsFunction() || n.Enclosing(syntax.FunctionTypes...) != nil {
		return Component{}, false
	}
	_, name := Subject(n)
	if name == "" || name != "default" && !unicode.IsUpper(rune(name[0])) {
		return Component{}, false
	}
	var window [4]uint32
	var shingles []uint32
	hasJSX := false
	n.Walk(func(part *syntax.Node) bool {
		hasJSX = hasJSX || part.Is("jsx_element", "jsx_self_closing_element")
		word := part.Type
		if part.Is("property_identifier") || part.Role == "name" && part.Parent.Is("jsx_opening_element", "jsx_self_closing_element") {
			word = part.Text()
		}
		hash := uint32(2166136261)
		for i := range len(word) {
			hash = (hash ^ uint32(word[i])) * 16777619
		}
		window = [4]uint32{window[1], window[2], window[3], hash}
		shingles = append(shingles, ((window[0]*31+window[1])*31+window[2])*31+window[3])
		return true
	})
	if !hasJSX || len(shingles) < minComponentNodes {
		return Component{}, false
	}
	slices.Sort(shingles)
	return Component{n.File.Path, name, n.Start, n.End, n.Line(), n.EndLine(), slices.Clone(slices.Compact(shingles))}, true
}

// Resembles reports whether two components share at least three quarters of their structure.
func (c Component) Resembles(other Component) bool {
	a, b, shared := c.shingles, other.shingles, 0
	if 4*min(len(a), len(b)) < 3*max(len(a), len(b)) {
		return false
	}
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return 4*shared >= 3*(len(c.shingles)+len(other.shingles)-shared)
}
