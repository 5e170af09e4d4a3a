// Package fit cuts a JSON object down to a size, and says exactly what it left out.
//
// The object keeps its shape, so it still satisfies its schema. Its lists, those reached through
// objects alone, are paged. Long texts, and long lists and maps inside items, are shortened.
package fit

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"sort"
	"strings"
)

// View says which part of an object is wanted.
type View struct {
	// Bytes is the room for the object and its account of what is missing.
	Bytes int
	// List is the dotted path of the one list to show, from Offset on. If it is empty, all lists share the room.
	List   string
	Offset int
	// Filter keeps the items whose JSON contains it, in any letter case.
	Filter string
}

// List accounts for a list that is not shown whole.
type List struct {
	List       string `json:"list"`
	Total      int    `json:"total"`
	Matching   *int   `json:"matching,omitempty" jsonschema:"how many items pass the filter"`
	Shown      int    `json:"shown"`
	NextOffset *int   `json:"nextOffset,omitempty" jsonschema:"the offset of the first item after those shown"`
}

// Page is what is left of an object.
type Page struct {
	JSON  []byte
	Lists []List
	// Shortened counts the texts, inner lists and maps that lost their end. Such a text ends in Mark.
	Shortened int
}

// Whole reports whether nothing was left out.
func (p *Page) Whole() bool { return len(p.Lists) == 0 && p.Shortened == 0 }

// Mark ends a shortened text.
const Mark = "…[cut]"

const (
	unlimited = math.MaxInt
	// mostFields is more than any struct has, so only a map can lose keys.
	mostFields = 40
	// accountBytes is about what one List takes in JSON.
	accountBytes = 90
)

// limits bound one rendering: the items of each list, the characters of a text, and the items of an inner list.
type limits struct{ items, text, inner int }

// Object fits document into the view. A page holds at least one item, even if that overfills it, so paging always ends.
func Object(document []byte, view View) (*Page, error) {
	if len(document) <= view.Bytes && view.List == "" && view.Filter == "" {
		return &Page{JSON: document}, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	root, err := parse(decoder)
	if err != nil {
		return nil, err
	}
	f := &fitter{view: view, matching: map[*node][]*node{}}
	render := func(l limits) (*Page, bool) {
		w := &writer{fitter: f, limits: l}
		w.outer(root, "")
		return &w.Page, len(w.JSON)+accountBytes*len(w.Lists) <= view.Bytes
	}
	ladder := []limits{{1, unlimited, unlimited}, {1, 1000, 20}, {1, 300, 5}, {1, 100, 2}}
	if page, fits := render(limits{unlimited, unlimited, unlimited}); fits {
		return page, nil
	} else if view.List == "" {
		// An overview is better spent on many items than on the whole of one.
		ladder = ladder[1:]
	}
	step := ladder[len(ladder)-1]
	if i := slices.IndexFunc(ladder, func(l limits) bool { _, fits := render(l); return fits }); i >= 0 {
		step = ladder[i]
	}
	step.items += sort.Search(view.Bytes/2, func(more int) bool {
		_, fits := render(limits{more + 2, step.text, step.inner})
		return !fits
	})
	page, _ := render(step)
	return page, nil
}

type fitter struct {
	view     View
	matching map[*node][]*node
}

func (f *fitter) filter(list *node) []*node {
	if f.view.Filter == "" {
		return list.children
	}
	if _, known := f.matching[list]; !known {
		wanted := bytes.ToLower([]byte(f.view.Filter))
		f.matching[list] = slices.DeleteFunc(slices.Clone(list.children), func(item *node) bool {
			w := &writer{limits: limits{unlimited, unlimited, unlimited}}
			w.inside(item)
			return !bytes.Contains(bytes.ToLower(w.JSON), wanted)
		})
	}
	return f.matching[list]
}

type writer struct {
	*fitter
	limits
	Page
}

// outer writes a value that lies in no list.
func (w *writer) outer(n *node, path string) {
	switch {
	case n.open == '[':
		w.list(n, path)
	case n.open == '{' && len(n.keys) <= mostFields:
		w.container(n, len(n.keys), func(i int) { w.outer(n.children[i], strings.TrimPrefix(path+"."+n.keys[i], ".")) })
	default:
		w.inside(n)
	}
}

func (w *writer) list(n *node, path string) {
	account := List{List: path, Total: len(n.children)}
	items, from := n.children, 0
	if w.view.List == "" || w.view.List == path {
		if items = w.filter(n); w.view.Filter != "" {
			account.Matching = new(len(items))
		}
		from = min(w.view.Offset, len(items))
		account.Shown = min(w.items, len(items)-from)
	}
	if next := from + account.Shown; next < len(items) {
		account.NextOffset = &next
	}
	if account.Shown < account.Total {
		w.Lists = append(w.Lists, account)
	}
	w.container(n, account.Shown, func(i int) { w.inside(items[from+i]) })
}

// inside writes a value that cannot be paged.
func (w *writer) inside(n *node) {
	if n.open == 0 {
		w.scalar(n.scalar)
		return
	}
	kept := len(n.children)
	if kept > w.inner && (n.open == '[' || kept > mostFields) {
		kept = w.inner
		w.Shortened++
	}
	w.container(n, kept, func(i int) { w.inside(n.children[i]) })
}

func (w *writer) scalar(value any) {
	if text, isText := value.(string); isText && len(text) > w.text {
		if runes := []rune(text); len(runes) > w.text {
			value = string(runes[:w.text]) + Mark
			w.Shortened++
		}
	}
	w.write(value)
}

func (w *writer) write(scalar any) {
	encoded, _ := Encode(scalar)
	w.JSON = append(w.JSON, encoded...)
}

func (w *writer) container(n *node, count int, child func(int)) {
	w.JSON = append(w.JSON, n.open)
	for i := range count {
		// A rendering that is far too large is thrown away, unless it is the smallest there is.
		if w.fitter != nil && w.items > 1 && len(w.JSON) > w.view.Bytes {
			break
		}
		if i > 0 {
			w.JSON = append(w.JSON, ',')
		}
		if n.open == '{' {
			w.write(n.keys[i])
			w.JSON = append(w.JSON, ':')
		}
		child(i)
	}
	w.JSON = append(w.JSON, map[byte]byte{'{': '}', '[': ']'}[n.open])
}
